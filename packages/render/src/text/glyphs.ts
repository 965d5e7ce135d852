import { readFile } from 'node:fs/promises';
import type { Workshop } from '../workshop.js';
import { charactersOf, paragraphsOf } from './characters.js';

/** The characters that no font can draw, each once. It refuses a `font`, given by hash, that is not one. */
export async function missingGlyphs(
  text: string,
  font: string | undefined,
  { sourcePath }: Pick<Workshop, 'sourcePath'>,
): Promise<string[]> {
  const { fontsFor } = await import('./fonts.js');
  const fonts = await fontsFor(font, (sha256) => readFile(sourcePath(sha256)));
  const characters = new Set(paragraphsOf(text).flatMap(charactersOf));
  return [...characters].filter((character) => /\S/.test(character) && !fonts.find(character));
}
