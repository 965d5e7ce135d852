import type { Range } from '#core';

/** The middles of `count` equal parts of a range, or each position in it if it has fewer. */
export function spread({ start, end }: Range, count: number): number[] {
  const parts = Math.min(count, end - start);
  return Array.from({ length: parts }, (_, part) => start + Math.floor(((part + 0.5) * (end - start)) / parts));
}
