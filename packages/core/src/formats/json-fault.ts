import { quote } from '../text.js';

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
export function jsonFault(text: string) {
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
