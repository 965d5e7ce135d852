import { readFile, writeFile } from 'node:fs/promises';
import type { Range } from '#core';
import { hashOfText } from '../../cache/hash.js';
import type { RenderContext } from '../../context.js';
import type { Reader } from '../../source/audio/pcm.js';
import type { MixInput } from '../plan/mixdown.js';

/** A sound that can say what any stretch of it is made of, so that work on a stretch outlives an edit elsewhere. */
export interface KeyedSound {
  read: Reader;
  /** Ranges with equal keys have equal samples. */
  keyOf(range: Range): unknown;
}

/** Sound is measured and encoded in blocks this long. A shorter one would cost more in starting processes. */
export const BLOCK_SECONDS = 20;

/** It is cut short, as the cache takes a whole SHA-256 in a key for a source. */
export const digestOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): string =>
  hashOfText(Buffer.from(buffer, byteOffset, byteLength)).slice(0, 40);

/** The inputs that are heard in a range. One that runs on steadily is the same there wherever it ends. */
export function inputsIn(mixInputs: readonly MixInput[], { start, end }: Range): MixInput[] {
  return mixInputs
    .filter((input) => input.start < end && input.start + input.length > start)
    .map((input) =>
      input.curves.length === 0 && input.start + input.length > end
        ? { ...input, length: end - input.start, leaves: 1 }
        : input,
    );
}

/** Divides `total` cells into runs of `most`. */
export function blocksIn(total: number, most: number): { first: number; count: number }[] {
  return Array.from({ length: Math.ceil(total / most) }, (_, at) => ({
    first: at * most,
    count: Math.min(most, total - at * most),
  }));
}

const levelsKey = (inputs: object) => ({ kind: 'levels', extension: 'f32', inputs });

export const hasLevels = async (inputs: object, { cache }: RenderContext): Promise<boolean> =>
  (await cache.find(levelsKey(inputs))) !== undefined;

/** Levels that are measured once for each `inputs`. */
export async function getLevels(
  inputs: object,
  measure: () => Promise<Float32Array>,
  { cache }: RenderContext,
): Promise<Float32Array> {
  const { path } = await cache.getOrCreate(levelsKey(inputs), async (draft) => writeFile(draft, await measure()));
  return new Float32Array(new Uint8Array(await readFile(path)).buffer);
}
