import { tempPath } from '../../fixtures/index.mjs';
import { batchOf, tenCuts } from '../edit.mjs';
import { node } from '../node.mjs';
import { readBack } from '../read-back.mjs';

export const memory = {
  name: 'memory',
  about: "Node's peak memory for ten cuts and a grade, at ten times the length",
  large: true,
  async run({ piece: { seconds }, pieceOf }) {
    const piece = pieceOf(10 * seconds);
    const edit = tenCuts(piece, { graded: true });
    const job = {
      folder: tempPath('bench.cutlog'),
      batch: batchOf(await piece.source(), edit),
      path: tempPath('out.mp4'),
    };
    const bytes = Number(await node(new URL('../peak-memory.mjs', import.meta.url), JSON.stringify(job)));
    await readBack(job.path, piece, edit);
    return [{ what: `peak memory of Node, ${piece.name}`, value: bytes / 1e6, unit: 'MB', atMost: 250, measured: {} }];
  },
};
