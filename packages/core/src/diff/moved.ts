import { inPlayOrder, type Pair, rangeOfPart } from './match.js';

interface Run {
  pair: Pair;
  length: number;
  previous: Run | undefined;
}

const longer = (x: Run | undefined, y: Run | undefined) => ((y?.length ?? -1) > (x?.length ?? -1) ? y : x);

/** The least material that must have moved: all but the longest run that plays in the same order on both sides. */
export function movedPairs(all: readonly Pair[]): Pair[] {
  // The two sides of a transition play at once, so they have no order: a layer moves when its clip does.
  const pairs = all.filter(({ a, b }) => !a.isLayer && !b.isLayer);
  const ranks = new Map(pairs.toSorted((x, y) => inPlayOrder(x.a, y.a)).map((pair, index) => [pair, index + 1]));
  // A Fenwick tree of the best run that ends at or below each rank.
  const tree: (Run | undefined)[] = new Array(pairs.length + 1);
  let best: Run | undefined;
  for (const pair of pairs) {
    const rank = ranks.get(pair) ?? 0;
    let previous: Run | undefined;
    for (let node = rank - 1; node > 0; node -= node & -node) previous = longer(previous, tree[node]);
    const { start, end } = rangeOfPart(pair.b);
    // The fraction lets a pair without a tick lengthen its run too.
    const run = { pair, previous, length: (previous?.length ?? 0) + end - start + 2 ** -20 };
    for (let node = rank; node <= pairs.length; node += node & -node) tree[node] = longer(tree[node], run);
    best = longer(best, run);
  }
  const stayed = new Set<Pair>();
  for (let run = best; run; run = run.previous) stayed.add(run.pair);
  return pairs.filter((pair) => !stayed.has(pair));
}
