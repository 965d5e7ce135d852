import type { CutlogError } from '#sdk';
import { paint, printable } from '../terminal.js';

export function errorLines({ code, message, hint }: CutlogError, subject?: string): string[] {
  const [first, ...rest] = printable(message.split('\n'));
  const about = subject === undefined ? '' : `${printable(subject)}: `;
  const more = [...rest, `${paint.dim('hint:')} ${printable(hint)}`];
  return [`${about}${paint.red(code)}: ${first}`, ...more.map((line) => `  ${line}`)];
}
