import { type Blame, formatTime } from '#sdk';
import { paint } from '../terminal.js';
import { indent, table } from './layout.js';
import { briefRow, reasonOf } from './record.js';

export function blameLines({ layers }: Blame): string[] {
  return layers.flatMap(({ name, source, sourceTime, records }) => [
    `${paint.cyan(name)} at ${formatTime(sourceTime, 3)}  ${paint.dim(source.slice(0, 12))}`,
    ...indent(table(records.map((record) => [...briefRow(record), reasonOf(record)]))),
  ]);
}
