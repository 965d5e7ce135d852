import { tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { node } from '../node.mjs';

const BIN = new URL('../../dist/bin.js', import.meta.url);

/** Renders one new grade after another, so that even a short piece is at work when the halt comes. */
async function renderUntilStopped(project) {
  for (let round = 1; ; round++) {
    const { id } = await project.branch('main').grade({ gamma: 1 + round / 1000 });
    await project.render(id);
  }
}

export const halt = {
  name: 'halt',
  about: "from another process's halt to the end of a render that was under way",
  async run({ pieceOf }) {
    const piece = pieceOf({ seconds: 24 });
    const [source, folder] = [await piece.source(), tempPath('bench.cutlog')];
    return inProject(folder, async (project) => {
      await project.branch('main').import(source);
      await project.render('main', { end: 1, preview: true });
      const stopping = renderUntilStopped(project).catch((error) => {
        if (error.code !== 'HALTED') throw error;
        return Date.now();
      });
      const [stoppedAt, said] = await Promise.all([stopping, node(BIN, 'halt', '--project', folder, '--json')]);
      const value = stoppedAt - Date.parse(JSON.parse(said).createdAt);
      return [{ what: `a halt, ${piece.name}`, value, unit: 'ms', atMost: 1000, measured: {} }];
    });
  },
};
