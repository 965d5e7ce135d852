import { firstCase, inProject, timedExport } from '../cold.mjs';
import { speed } from '../report.mjs';

export const revert = {
  name: 'revert',
  about: 'after the cold case, a revert to it or a fork of it, exported',
  atEveryLength: true,
  async run({ piece }) {
    const { folder, edit, measured } = await firstCase(piece);
    await inProject(folder, async (project) => {
      await project.fork('regretted');
      await project.branch('regretted').trim({ start: 1 });
    });
    const figure = async (what, move) => {
      const { seconds } = await timedExport(folder, piece, edit, async (project) => (await move(project)).id);
      const times = { cutlogSeconds: seconds, ffmpegSeconds: measured.ffmpegSeconds };
      return speed(what, piece, times, { 120: 100, 600: 200 });
    };
    return [
      await figure('a revert, exported', (project) => project.branch('regretted').revertTo('main')),
      await figure('a fork, exported', (project) => project.fork('unchanged')),
    ];
  },
};
