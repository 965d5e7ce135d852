interface Run<Item> {
  item: Item;
  weight: number;
  previous: Run<Item> | undefined;
}

/** The heaviest choice of the items whose ranks rise. A rank is from 0 to below the number of items. */
export function heaviestInOrder<Item>(
  items: readonly Item[],
  rankOf: (item: Item) => number,
  weightOf: (item: Item) => number,
): Set<Item> {
  type Best = Run<Item> | undefined;
  const heavier = (x: Best, y: Best) => ((y?.weight ?? -1) > (x?.weight ?? -1) ? y : x);
  // A Fenwick tree of the best run that ends at or below each rank.
  const tree: Best[] = new Array(items.length + 1);
  let best: Best;
  for (const item of items) {
    const rank = rankOf(item);
    let previous: Best;
    for (let node = rank; node > 0; node -= node & -node) previous = heavier(previous, tree[node]);
    const run = { item, previous, weight: (previous?.weight ?? 0) + weightOf(item) };
    for (let node = rank + 1; node <= items.length; node += node & -node) tree[node] = heavier(tree[node], run);
    best = heavier(best, run);
  }
  const chosen = new Set<Item>();
  for (let run = best; run; run = run.previous) chosen.add(run.item);
  return chosen;
}
