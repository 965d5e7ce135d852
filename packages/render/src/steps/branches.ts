import type { Chain } from '../ffmpeg/graph.js';

/** The same graph with each filter's `branches` written out as a `split` and chains of their own. */
export function withoutBranches(chains: readonly Chain[]): Chain[] {
  let splits = 0;

  function flatten({ inputs, filters, outputs }: Chain): Chain[] {
    const at = filters.findIndex(({ branches }) => branches !== undefined);
    const joining = filters[at];
    if (!joining?.branches) return [{ inputs, filters, outputs }];

    const { branches, ...plain } = joining;
    const name = `split${splits++}`;
    const copy = (index: number) => `${name}_copy${index}`;
    const result = (index: number) => `${name}_result${index}`;
    const indexes = [...branches.keys()];
    const split = { name: 'split', options: { outputs: branches.length } };
    return [
      { inputs, filters: [...filters.slice(0, at), split], outputs: indexes.map(copy) },
      ...branches.flatMap((branch, index) =>
        flatten({ inputs: [copy(index)], filters: [{ name: 'null' }, ...branch], outputs: [result(index)] }),
      ),
      ...flatten({ inputs: indexes.map(result), filters: [plain, ...filters.slice(at + 1)], outputs }),
    ];
  }

  return chains.flatMap(flatten);
}
