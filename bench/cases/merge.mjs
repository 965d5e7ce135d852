import { markedVideo, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { median } from '../timing.mjs';

const [EACH, ROUNDS] = [500, 5];

const frames = (start, end) => ({ start: `${start}f`, end: `${end}f` });
const many = (edit) => Array.from({ length: EACH }, (_, index) => edit(index));

/** Each acts on one frame in every four of the source, and no two on the same. */
const cuts = (offset) => many((at) => ({ type: 'cut', ranges: [frames(3 * at + offset, 3 * at + offset + 1)] }));
const grades = many((at) => ({ type: 'grade', saturation: 1.2, ...frames(4 * at + 2, 4 * at + 3) }));

async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function measure(project, name, ours, theirs) {
  const [applying, merging] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const [a, b] = [`${name}-ours-${round}`, `${name}-theirs-${round}`];
    for (const branch of [a, b]) await project.fork(branch, { from: 'main' });
    applying.push(
      await cpuMs(() =>
        project
          .branch(a)
          .apply(ours)
          .then(() => project.branch(b).apply(theirs)),
      ),
    );
    merging.push(await cpuMs(() => project.branch(a).merge(b)));
  }
  const measured = { applyCpuMs: median(applying), mergeCpuMs: median(merging) };
  const what = `CPU time of merging 500 ${name} into 500 cuts, to applying them`;
  return { what, value: measured.mergeCpuMs / measured.applyCpuMs, unit: 'x', atMost: 2, measured };
}

export const merge = {
  name: 'merge',
  about: 'merging 500 edits into 500, beside applying them in two batches',
  large: true,
  async run() {
    const source = await markedVideo({ frames: 4 * EACH + 4, sound: false });
    return inProject(tempPath('bench.cutlog'), async (project) => {
      await project.branch('main').import(source);
      return [await measure(project, 'cuts', cuts(0), cuts(2)), await measure(project, 'grades', cuts(0), grades)];
    });
  },
};
