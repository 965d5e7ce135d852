import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { CutlogError, causeOf, decodeText, quote } from '#sdk';
import { UsageError } from '../status.js';

export const looksLikeJson = (text: string) => /^\s*[[{]/.test(text);

/** Whether more text could still make it JSON. */
function mayBeginJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = Number(/JSON at position (\d+)(?: \(.*\))?$/.exec(message)?.[1]);
    return message === 'Unexpected end of JSON input' || position >= text.length;
  }
}

/** Node's message does not always say where the fault is, so the longest sound beginning is searched for. */
function faultIn(text: string) {
  let [sound, broken] = [0, text.length + 1];
  while (broken - sound > 1) {
    const middle = (sound + broken) >> 1;
    if (mayBeginJson(text.slice(0, middle))) sound = middle;
    else broken = middle;
  }
  const lines = text.slice(0, sound).split(/\r\n?|\n/);
  const [line, column] = [lines.length, (lines.at(-1)?.length ?? 0) + 1];
  const found = sound === text.length ? 'it ends too soon' : `unexpected ${quote(text.charAt(sound))}`;
  return { line, column, said: `is not JSON: ${found} at line ${line}, column ${column}` };
}

export function parseInline(text: string, flag: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UsageError(
      `${flag} ${faultIn(text).said}`,
      'Put JSON in single quotes, so that the shell leaves it whole',
    );
  }
}

/** The JSON in a file, or on standard input for `-`, in whatever encoding it was saved. */
export async function readJsonFile(path: string): Promise<unknown> {
  const name = path === '-' ? 'Standard input' : quote(path);
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch((error) => {
    throw new CutlogError('INVALID_PARAMS', `Cannot read ${name}: ${causeOf(error)}`, {
      hint: 'Give a file of JSON, or - for standard input',
      details: { path },
    });
  });
  const text = await decodeText(bytes, name);
  try {
    return JSON.parse(text);
  } catch {
    const { said, ...where } = faultIn(text);
    throw new CutlogError('INVALID_PARAMS', `${name} ${said}`, {
      hint: 'JSON has double quotes, no comments and no comma after a last item; nothing was changed',
      details: { path, ...where },
    });
  }
}
