import { frameNumbers, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { timed } from '../timing.mjs';

const SECONDS = 4;
const VIEW = { scale: 1.3 };

export const zoom = {
  name: 'zoom',
  about: 'what a zoom and a punch-in cost, beside a plain encode of the same frames',
  async run({ pieceOf }) {
    const piece = pieceOf({ seconds: 24 });
    return inProject(tempPath('bench.cutlog'), async (project) => {
      const main = project.branch('main');
      await main.import(await piece.source());
      await main.trim({ end: SECONDS });
      await main.transcode({ copy: false });
      const exported = async (name, edits) => {
        const path = tempPath('out.mp4');
        await project.fork(name);
        for (const edit of edits) await project.branch(name).zoom(edit);
        const seconds = await timed(() => project.export(name, path));
        return { seconds, frames: (await frameNumbers(path)).length };
      };
      const plain = await exported('plain', []);
      const figures = [];
      for (const [name, edit] of Object.entries({ zoom: { to: VIEW }, 'punch-in': { from: VIEW, to: VIEW } })) {
        const { seconds, frames } = await exported(name, [edit]);
        if (frames !== plain.frames) throw new Error(`The ${name} has ${frames} frames, not ${plain.frames}`);
        const measured = { seconds, plainSeconds: plain.seconds };
        figures.push({
          what: `time of a ${name} over a plain encode, ${SECONDS} s of ${piece.height}p`,
          value: seconds / plain.seconds,
          unit: 'x',
          measured,
        });
      }
      return figures;
    });
  },
};
