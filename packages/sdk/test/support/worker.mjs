// Does one job on a project, in a process of its own. It prints the id of each record that it is given,
// and "ready MS" when the next MS milliseconds are the time to kill it.
import { writeSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { openProject } from '../../../../dist/index.js';

const { path, job, turn, source, target } = JSON.parse(process.argv[2]);
const project = await openProject(path, { jobs: 1 });
const main = project.branch('main');
const say = (line) => writeSync(1, `${line}\n`);
const acknowledged = async (writing) => say((await writing).id);

const RENDER_MS = 300;

/** Repeats for ever. One round is timed first, so that a kill may fall anywhere in the next, however slow the machine. */
async function repeat(round) {
  await round(0);
  const start = performance.now();
  await round(1);
  say(`ready ${performance.now() - start}`);
  for (let count = 2; ; count++) await round(count);
}

const JOBS = {
  write: () =>
    repeat(async (count) => {
      await acknowledged(main.cut({ ranges: ['1f..2f'] }));
      await main.apply(Array(2).fill({ type: 'grade', gamma: 1.1 }));
      await acknowledged(project.fork(`fork-${turn}-${count}`));
      await acknowledged(main.revertTo('source'));
    }),

  export: () => repeat((count) => acknowledged(project.export(count % 2 ? 'one' : 'two', target, { overwrite: true }))),

  async render() {
    await acknowledged(project.fork(`render-${turn}`, { from: 'one' }));
    await acknowledged(project.branch(`render-${turn}`).grade({ contrast: 1 + turn / 200 }));
    await project.render('one');
    say(`ready ${RENDER_MS}`);
    await project.render(`render-${turn}`);
    await setTimeout(600_000);
  },

  async share() {
    const imported = await main.import(source);
    await acknowledged(project.fork(`own-${turn}`, { from: imported.id }));
    await acknowledged(project.branch(`own-${turn}`).grade({ gamma: 1.1 }));
    const rendering = project.export(`own-${turn}`, target);
    for (let count = 0; count < 20; count++) await acknowledged(main.cut({ ranges: ['0f..1f'] }));
    await acknowledged(rendering);
  },
};

await JOBS[job]();
await project.close();
