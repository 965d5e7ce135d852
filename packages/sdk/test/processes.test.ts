import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { openProject } from 'cutlog';
import { expect, test } from 'vitest';
import { hashFile } from '#store';
import { framesShown, markedVideo, tempPath } from '../../../fixtures/index.mjs';
import { opened, projectOf } from './support/projects.js';
import { seeded } from './support/random.js';
import { times } from './support/thorough.js';

const WORKER = fileURLToPath(new URL('support/worker.mjs', import.meta.url));

/** Runs a job to its end, or kills it a share of the way through. Gives the ids that it acknowledged. */
async function work(job, killAtShare?) {
  const child = spawn(process.execPath, [WORKER, JSON.stringify(job)], { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const ids = [];
  for await (const line of createInterface(child.stdout)) {
    const [word, milliseconds] = line.split(' ');
    if (word === 'ready') setTimeout(() => child.kill('SIGKILL'), killAtShare * Number(milliseconds));
    else ids.push(line);
  }
  expect(await closed).toEqual(killAtShare === undefined ? [0, null] : [null, 'SIGKILL']);
  return ids;
}

async function killRepeatedly(source, seed, kills) {
  const { project, main, path, beside } = await projectOf(source);
  const target = beside('out.mp4');
  await project.label('one', (await main.trim({ end: '10f' })).id);
  await project.label('two', (await main.trim({ end: '5f' })).id);
  await main.revertTo('source');
  const wholeFiles = [(await project.export('one', target)).effect.sha256, (await project.render('two')).sha256];
  await project.close();

  const { below } = seeded(seed);
  const acknowledged = [];
  for (let turn = 1; turn <= kills; turn++) {
    const job = ['render', 'write', 'export', 'write', 'export'][turn % 5];
    acknowledged.push(...(await work({ path, job, turn, target }, below(1000) / 1000)));

    const survivor = await openProject(path);
    const [log, actions] = [await survivor.log(), await survivor.actions()];
    const held = new Set(log.map(({ id }) => id));
    expect((await survivor.verify()).problems).toEqual([]);
    expect([...acknowledged, ...log.map(({ write }) => write)].filter((id) => !held.has(id))).toEqual([]);
    expect(wholeFiles).toContain(await hashFile(target));
    expect(actions.findLast(({ status }) => status !== 'failed')).toMatchObject({
      status: 'done',
      sha256: await hashFile(target),
    });
    expect(readdirSync(beside('.')).sort()).toEqual(['out.mp4', 'test.cutlog']);
    await survivor.branch('main').revertTo('source');
    await survivor.close();
  }

  const survivor = await opened(path);
  const interrupted = (await survivor.branches()).filter(({ name }) => name.startsWith('render-')).slice(0, 2);
  const hashes = () => Promise.all(interrupted.map(async ({ name }) => (await survivor.render(name)).sha256));
  const resumed = await hashes();
  rmSync(join(path, 'cache'), { recursive: true });
  expect(interrupted).not.toEqual([]);
  expect(await hashes()).toEqual(resumed);
}

test(`killed at ${times(100)} random moments, a project holds every record and no half-written file`, async () => {
  const source = await markedVideo({ frames: 60 });
  await Promise.all([1, 2].map((seed) => killRepeatedly(source, seed, times(50))));
}, 600_000);

test('four processes that make, write and render one project at once lose nothing', async () => {
  const [source, path] = [await markedVideo({ frames: 120 }), tempPath('shared.cutlog')];
  const targets = [0, 1, 2, 3].map(() => tempPath('out.mp4'));
  const ids = await Promise.all(targets.map((target, turn) => work({ path, job: 'share', turn, source, target })));

  const project = await opened(path);
  expect((await project.log()).map(({ id }) => id)).toEqual(expect.arrayContaining(ids.flat()));
  expect(await project.log({ type: 'import' })).toHaveLength(1);
  expect((await project.facts('main')).frames).toBe(120 - 4 * 20);
  expect(new Set(await Promise.all(targets.map((target) => hashFile(target)))).size).toBe(1);
  expect(await framesShown(targets[0])).toEqual([[0, 120]]);
  expect((await project.verify()).problems).toEqual([]);
});
