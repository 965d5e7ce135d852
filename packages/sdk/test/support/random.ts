import fc from 'fast-check';

/** Draws that are the same on every run with one seed. */
export function seeded(seed, draws = 4000) {
  const values = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: draws });
  let next = 0;
  const below = (limit) => values[next++ % draws] % limit;
  return { below, pick: (list) => list[below(list.length)] };
}
