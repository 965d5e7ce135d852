import { statSync } from 'node:fs';
import { join } from 'node:path';
import { markedSound, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { medians } from '../timing.mjs';

/** The folder of a closed project with this many cuts, each a write of its own. */
async function projectWith(cuts, source) {
  const folder = tempPath('bench.cutlog');
  await inProject(folder, async (project) => {
    const main = project.branch('main');
    await main.import(source);
    for (let cut = 1; cut <= cuts; cut++) await main.cut({ ranges: [{ start: cut / 500, end: cut / 500 + 0.001 }] });
  });
  return folder;
}

async function verify(folder) {
  const { ok, problems } = await inProject(folder, (project) => project.verify());
  if (!ok) throw new Error(problems[0].message);
}

export const singleCuts = {
  name: 'single-cuts',
  about: "the log's size and the time of verify after thousands of single cuts, beside a tenth as many",
  large: true,
  async run({ pick }) {
    const many = pick(3000, 10_000, 100);
    const source = await markedSound({ seconds: 40, channels: 1 });
    const folders = [await projectWith(many / 10, source), await projectWith(many, source)];
    const [fewMb, manyMb] = folders.map((folder) => statSync(join(folder, 'log.db')).size / 1e6);
    const [fewSeconds, manySeconds] = await medians(
      3,
      folders.map((folder) => () => verify(folder)),
    );
    const figure = (what, value, measured) => ({
      what: `${what} after ${many} single cuts, to ${many / 10}`,
      value,
      unit: 'x',
      atMost: 12,
      measured,
    });
    return [
      figure('log size', manyMb / fewMb, { fewMb, manyMb }),
      figure('verify', manySeconds / fewSeconds, { fewSeconds, manySeconds }),
    ];
  },
};
