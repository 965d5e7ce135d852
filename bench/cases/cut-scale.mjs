import { tempPath } from '../../fixtures/index.mjs';
import { timedExport } from '../cold.mjs';
import { batchOf, spreadCuts } from '../edit.mjs';

/** Small frames make this stricter, since the encoder's share, which grows in step anyway, then hides less. */
const HEIGHT = 144;

async function fromEmpty(piece) {
  const edit = { cuts: spreadCuts(piece, Math.round((piece.seconds * 100) / 60)), graded: true };
  const batch = batchOf(await piece.source(), edit);
  const change = async (project) => (await project.branch('main').apply(batch)).head;
  const { seconds } = await timedExport(tempPath('bench.cutlog'), piece, edit, change);
  return { seconds, what: `${edit.cuts.length} cuts in ${piece.seconds} s` };
}

export const cutScale = {
  name: 'cut-scale',
  about: `ten times the cuts in ten times the length, with a grade, at ${HEIGHT}p`,
  large: true,
  async run({ pieceOf, pick }) {
    const piece = pieceOf({ seconds: pick(24, 120), height: HEIGHT });
    const short = await fromEmpty(piece);
    const long = await fromEmpty(piece.times(10));
    const measured = { shortSeconds: short.seconds, longSeconds: long.seconds };
    const what = `${long.what} against ${short.what}, ${piece.height}p`;
    return [{ what, value: long.seconds / short.seconds, unit: 'x', atMost: 12, measured }];
  },
};
