// Does one job on a project, in a process of its own. It prints "ready", then the id of each record that it is given.
import { writeSync } from 'node:fs';
import { openProject } from '../../dist/public.js';

const { path, job, turn, source, target } = JSON.parse(process.argv[2]);
const project = await openProject(path, { jobs: 1 });
const main = project.branch('main');
const say = (line) => writeSync(1, `${line}\n`);
const acknowledged = async (writing) => say((await writing).id);

const JOBS = {
  async write() {
    say('ready');
    for (let count = 0; ; count++) {
      await acknowledged(main.cut({ ranges: ['1f..2f'] }));
      await main.apply(Array(3).fill({ type: 'grade', gamma: 1.1 }));
      await acknowledged(project.fork(`fork-${turn}-${count}`));
      await acknowledged(main.revertTo('source'));
    }
  },

  async render() {
    await acknowledged(project.fork(`render-${turn}`, { from: 'one' }));
    await acknowledged(project.branch(`render-${turn}`).grade({ contrast: 1 + turn / 200 }));
    await project.render('one');
    say('ready');
    await project.render(`render-${turn}`);
    await JOBS.export();
  },

  async export() {
    await project.render('one');
    say('ready');
    for (let count = 0; ; count++) {
      await acknowledged(project.export(count % 2 ? 'one' : 'two', target, { overwrite: true }));
    }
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
