import { openProject } from 'cutlog';
import { markedVideo, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { cutParams } from '../edit.mjs';
import { medians } from '../timing.mjs';

const [FEW, DEPTH, ROUNDS] = [1000, 100, 101];

/** The folder of a closed project with this many edits, in branches 100 deep. */
async function logOf(edits, source) {
  const folder = tempPath('bench.cutlog');
  const cuts = Array.from({ length: DEPTH }, (_, index) => ({
    type: 'cut',
    ...cutParams([[2 * index, 2 * index + 1]]),
  }));
  await inProject(folder, async (project) => {
    await project.branch('main').import(source);
    for (let branch = 0; branch < edits / DEPTH; branch++) {
      await project.fork(`line-${branch}`);
      await project.branch(`line-${branch}`).apply(cuts);
    }
  });
  return folder;
}

/** The same ten branches are used in both logs, so that only the size of the rest differs. */
const line = (round) => `line-${round % (FEW / DEPTH)}`;

const CALLS = {
  append: (project, round) => project.branch(line(round)).trim({ end: '-1f' }, { key: `trim-${round}` }),
  revert: (project, round) => project.branch(line(round)).revertTo(`${line(round)}~1`),
  fork: (project, round) => project.fork(`fork-${round}`, { from: line(round) }),
  diff: (project, round) => project.diff(line(round), line(round + 1)),
};

export const logScale = {
  name: 'log-scale',
  about: 'open, append, revert, fork and diff in a large log, beside one of 1,000 edits',
  large: true,
  async run({ pick }) {
    const edits = pick(30_000, 100_000, 2000);
    const source = await markedVideo({ seconds: 10, sound: false });
    const folders = [await logOf(FEW, source), await logOf(edits, source)];
    const figure = async (call, works) => {
      const [few, many] = await medians(ROUNDS, works);
      const what = `cost of ${call} among ${edits.toLocaleString('en')} edits, to 1,000`;
      return { what, value: many / few, unit: 'x', atMost: 2, measured: { fewMs: few * 1000, manyMs: many * 1000 } };
    };

    const opening = (folder) => (round) => inProject(folder, (project) => project.facts(line(round)));
    const figures = [await figure('open', folders.map(opening))];
    const projects = await Promise.all(folders.map((folder) => openProject(folder)));
    for (const [name, call] of Object.entries(CALLS)) {
      figures.push(
        await figure(
          name,
          projects.map((project) => (round) => call(project, round)),
        ),
      );
    }
    for (const project of projects) await project.close();
    return figures;
  },
};
