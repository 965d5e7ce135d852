import { tempPath } from '../../fixtures/index.mjs';
import { baseline } from '../baseline.mjs';
import { timedExport } from '../cold.mjs';
import { batchOf, cutParams, extraCut, tenCuts, withCut } from '../edit.mjs';
import { speed } from '../report.mjs';

export const fiveForks = {
  name: 'five-forks',
  about: 'five forks of ten cuts and a grade, each with its own cut, from an empty cache, beside five commands',
  async run({ piece }) {
    const [source, folder, shared] = [await piece.source(), tempPath('bench.cutlog'), tenCuts(piece, { graded: true })];
    const measured = { cutlogSeconds: 0, ffmpegSeconds: 0 };
    for (let fork = 0; fork < 5; fork++) {
      const cut = extraCut(piece, fork);
      const edit = withCut(shared, cut);
      const ours = await timedExport(folder, piece, edit, async (project) => {
        if (fork === 0) await project.branch('main').apply(batchOf(source, shared));
        await project.fork(`fork-${fork}`);
        return (await project.branch(`fork-${fork}`).cut(cutParams([cut]))).id;
      });
      measured.cutlogSeconds += ours.seconds;
      measured.ffmpegSeconds += (await baseline(piece, edit)).seconds;
    }
    return [speed('five forks, empty cache', piece, measured, { 120: 3.5 })];
  },
};
