import { isObject } from '#sdk';

/** Controls, and the marks that reorder or break a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const SHORT: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const spelledOut = (sign: string) => SHORT[sign] ?? `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A value with every control character in its text spelled out. Printers are given nothing else. */
export function printable<Value>(value: Value): Value {
  if (typeof value === 'string') return value.replace(UNSAFE, spelledOut) as Value;
  if (Array.isArray(value)) return value.map(printable) as Value;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(printable)) as Value;
}

/** JSON leaves some controls as they are. Escaping those too changes nothing for a reader of it. */
export function jsonText(value: unknown): string {
  const text = JSON.stringify(value ?? null, null, process.stdout.isTTY ? 2 : undefined);
  return text.replace(UNSAFE, (sign) => (sign === '\n' ? sign : spelledOut(sign)));
}

export function writeLines(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  if (lines.length > 0) stream.write(`${lines.join('\n')}\n`);
}

export const isTerminal = (stream: NodeJS.WriteStream) => Boolean(stream.isTTY) && process.env.TERM !== 'dumb';

const COLOURED = isTerminal(process.stdout) && isTerminal(process.stderr) && !process.env.NO_COLOR;
const style = (code: number) => (text: string) => (COLOURED && text ? `\x1b[${code}m${text}\x1b[0m` : text);

export const paint = {
  bold: style(1),
  dim: style(2),
  red: style(31),
  green: style(32),
  yellow: style(33),
  cyan: style(36),
};
