import { firstCase, timedExport } from '../cold.mjs';
import { speed } from '../report.mjs';

export const title = {
  name: 'title',
  about: "after the cold case, a 3 s title, beside the cold case's command, which draws none and is the faster for it",
  atEveryLength: true,
  async run({ piece }) {
    const { folder, edit, measured } = await firstCase(piece);
    const start = piece.seconds / 8 + 0.4;
    const { seconds } = await timedExport(folder, piece, edit, async (project) => {
      await project.fork('title');
      return (await project.branch('title').text({ text: 'Undo for agents', start, end: start + 3 })).id;
    });
    const times = { cutlogSeconds: seconds, ffmpegSeconds: measured.ffmpegSeconds };
    return [speed('a 3 s title', piece, times, { 120: 15, 600: 50 })];
  },
};
