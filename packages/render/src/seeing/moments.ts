import { type Alignment, counterpart, type Range, type Ticks } from '#core';

export const DIFFERENCES = ['removed', 'added', 'altered', 'moved'] as const;
export type Difference = (typeof DIFFERENCES)[number];

/** A frame from each timeline that shows one difference. */
export interface Moment {
  difference: Difference;
  /** On the first timeline if it was removed, and else on the second. */
  range: Range;
  a: Ticks;
  b: Ticks;
}

function momentOf(difference: Difference, range: Range, { links }: Alignment): Moment {
  const middle = Math.floor((range.start + range.end - 1) / 2);
  return difference === 'removed'
    ? { difference, range, a: middle, b: counterpart(links, 'a', middle) }
    : { difference, range, a: counterpart(links, 'b', middle), b: middle };
}

/** The longest visible differences, of each kind in turn, in the order in which they play. */
export function momentsOf(alignment: Alignment, most: number): Moment[] {
  const ranked = DIFFERENCES.flatMap((difference) =>
    alignment[difference === 'altered' ? 'redrawn' : difference]
      .toSorted((x, y) => y.end - y.start - (x.end - x.start))
      .map((range, rank) => ({ difference, range, rank })),
  );
  return ranked
    .sort((x, y) => x.rank - y.rank)
    .slice(0, most)
    .map(({ difference, range }) => momentOf(difference, range, alignment))
    .sort((x, y) => x.b - y.b);
}
