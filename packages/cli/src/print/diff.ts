import { type Diff, type EditRecord, formatDuration, type Material, type Span } from '#sdk';
import { paint } from '../terminal.js';
import { atMost, factsText, indent, spanText, table } from './layout.js';
import { briefRow } from './record.js';

const BAR = 32;
const MOST_ROWS = 8;

export interface Side {
  name: string;
  clips: readonly Material[];
}

/** How much of each stretch of their one source the sides play. */
function bars(sides: readonly Side[]): string[] {
  const clips = sides.flatMap((side) => side.clips);
  const from = clips.reduce((least, { sourceStart }) => Math.min(least, sourceStart), Infinity);
  const to = clips.reduce((most, { sourceEnd }) => Math.max(most, sourceEnd), 0);
  if (new Set(clips.map(({ source }) => source)).size !== 1 || !(to > from)) return [];
  const step = (to - from) / BAR;
  const cell = (side: Side, start: number) => {
    const overlap = (clip: Material) => Math.min(clip.sourceEnd, start + step) - Math.max(clip.sourceStart, start);
    const share = side.clips.reduce((total, clip) => total + Math.max(0, overlap(clip)), 0) / step;
    return share > 0.999 ? '█' : share > 0.001 ? '▒' : '·';
  };
  return sides.map((side) => Array.from({ length: BAR }, (_, index) => cell(side, from + index * step)).join(''));
}

function changeLines({ removed, added, altered, moved }: Diff, b: string): string[] {
  const inSource = ({ sourceStart: start, sourceEnd: end }: Material) => ({ start, end });
  const kinds: [label: string, spans: Span[], where: string][] = [
    [paint.red('- removed'), removed.map(inSource), 'of the source'],
    [paint.green('+ added  '), added.map(inSource), 'of the source'],
    [paint.yellow('~ altered'), altered, `of ${b}`],
    [paint.cyan('> moved  '), moved, `of ${b}`],
  ];
  return kinds.flatMap(([label, spans, where]) => {
    const rows = spans.map(({ start, end }) => [
      label,
      `${spanText(start, end)} ${where}`,
      formatDuration(end - start),
    ]);
    return atMost(MOST_ROWS, table(rows));
  });
}

function onlyIn(name: string, records: readonly EditRecord[]): string[] {
  return records.length === 0 ? [] : [`Only in ${name}:`, ...indent(atMost(MOST_ROWS, table(records.map(briefRow))))];
}

export function diffLines(diff: Diff, a: Side, b: Side): string[] {
  const timed = diff.after.kind !== 'image';
  const [barA = '', barB = ''] = timed ? bars([a, b]) : [];
  const sides = table([
    [paint.cyan(a.name), barA, diff.before ? factsText(diff.before) : ''],
    [paint.cyan(b.name), barB, factsText(diff.after)],
  ]);
  const blocks = [
    [paint.bold(diff.summary)],
    indent(sides),
    timed ? indent(changeLines(diff, b.name)) : [],
    [...onlyIn(a.name, diff.onlyA), ...onlyIn(b.name, diff.onlyB)],
  ];
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index === 0 ? block : ['', ...block]));
}
