import { firstCase, timedExport } from '../cold.mjs';
import { cutParams, extraCut, withCut } from '../edit.mjs';
import { speed } from '../report.mjs';

export const oneMoreCut = {
  name: 'one-more-cut',
  about: 'after the cold case, one more cut near the start, beside the command of the cold case',
  atEveryLength: true,
  async run({ piece }) {
    const first = await firstCase(piece);
    const cut = extraCut(piece, 0);
    const edit = withCut(first.edit, cut);
    const ours = await timedExport(first.folder, piece, edit, async (project) => {
      await project.fork('one-more-cut');
      return (await project.branch('one-more-cut').cut(cutParams([cut]))).id;
    });
    const measured = { cutlogSeconds: ours.seconds, ffmpegSeconds: first.measured.ffmpegSeconds };
    return [speed('one more cut', piece, measured, { 120: 25, 600: 75 })];
  },
};
