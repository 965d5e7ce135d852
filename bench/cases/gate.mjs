import { openProject } from 'cutlog';
import { tempPath } from '../../fixtures/index.mjs';
import { cutParams, SATURATION, tenCuts } from '../edit.mjs';
import { readBack } from '../read-back.mjs';
import { timed } from '../timing.mjs';

const POLICY = { rules: [{ type: 'purge', decision: 'block' }], budget: { writes: 100 } };

export const gate = {
  name: 'gate',
  about: "the gate and the commit, as a share of ten cuts, a grade and an export under a run's policy",
  async run({ pieceOf, pick }) {
    const piece = pieceOf({ seconds: pick(24, 120) });
    const [source, edit, path] = [await piece.source(), tenCuts(piece, { graded: true }), tempPath('cutlog.mp4')];
    const project = await openProject(tempPath('bench.cutlog'), { run: 'bench', hooks: { before() {}, after() {} } });
    const main = project.branch('main');
    await project.setPolicy(POLICY);
    const mediaSeconds = await timed(() => main.import(source));
    // Whole calls are counted, with resolving the edits and copying the file, so the share is an upper bound.
    const editSeconds = await timed(async () => {
      for (const cut of edit.cuts) await main.cut(cutParams([cut]));
      await main.grade({ saturation: SATURATION });
    });
    const renderSeconds = await timed(() => project.render('main'));
    const exportSeconds = await timed(() => project.export('main', path));
    await project.close();
    await readBack(path, piece, edit);
    const jobSeconds = mediaSeconds + editSeconds + renderSeconds + exportSeconds;
    const [value, measured] = [
      (100 * (editSeconds + exportSeconds)) / jobSeconds,
      { editSeconds, exportSeconds, jobSeconds },
    ];
    return [{ what: `time in the gate and the commit, ${piece.name}`, value, unit: '%', atMost: 3, measured }];
  },
};
