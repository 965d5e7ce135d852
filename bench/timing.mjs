/** How many seconds the work takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median seconds of each piece of work. They take turns, so that a busy moment falls on all alike. */
export async function medians(rounds, works) {
  const samples = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) samples[index].push(await timed(() => work(round)));
  }
  return samples.map(median);
}
