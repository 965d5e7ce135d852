import { heaviestInOrder } from '../timeline/in-order.js';
import { inPlayOrder, type Pair, rangeOfPart } from './match.js';

function weightOf({ b }: Pair): number {
  const { start, end } = rangeOfPart(b);
  // The fraction lets a pair without a tick lengthen its run too.
  return end - start + 2 ** -20;
}

/** The least material that must have moved: all but the longest run that plays in the same order on both sides. */
export function movedPairs(all: readonly Pair[]): Pair[] {
  // The two sides of a transition play at once, so they have no order: a layer moves when its clip does.
  const pairs = all.filter(({ a, b }) => !a.isLayer && !b.isLayer);
  const ranks = new Map(pairs.toSorted((x, y) => inPlayOrder(x.a, y.a)).map((pair, index) => [pair, index]));
  const stayed = heaviestInOrder(pairs, (pair) => ranks.get(pair) ?? 0, weightOf);
  return pairs.filter((pair) => !stayed.has(pair));
}
