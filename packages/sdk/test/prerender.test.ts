import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineEdit } from 'cutlog';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { framesShown, markedStill, markedVideo, tempPath } from '../../../fixtures/index.mjs';
import { BIN } from '../../cli/test/shell.js';
import { ScratchFolder } from '../../render/src/cache/scratch-folder.js';
import { entriesIn, holdChunks, raisePriority, statusOf, until } from './support/prerender.js';
import { opened, projectOf, watchProcesses } from './support/projects.js';
import { approved } from './support/server.js';

const GRADE = { saturation: 1.2 };
/** Long enough for prerendering to have begun, were it going to. */
const A_WHILE = 500;

let clip: Promise<string> | undefined;
const video = () => (clip ??= markedVideo({ seconds: 12 }));
const prerendering = async (options = {}) => projectOf(await video(), { prerender: true, jobs: 2, ...options });
const hasEntries = (path, kind, count = 1) => until(() => expect(entriesIn(path, kind)).toHaveLength(count));
const isPrerenderer = ({ spawnargs }) => spawnargs.at(-1).endsWith('prerender.js');

/** A project in which two chunks are half made. */
async function underWay(options = {}) {
  const chunks = holdChunks();
  const made = await prerendering(options);
  await made.main.grade(GRADE);
  await until(() => expect(chunks.running()).toHaveLength(2));
  return { ...made, chunks, first: chunks.running() };
}

test.runIf(process.platform === 'linux')('prerendering has low priority', { tags: ['slow'] }, async () => {
  const started = watchProcesses();
  await projectOf(await markedStill(), { prerender: true });
  await until(() => expect(started.filter(isPrerenderer)).toHaveLength(1));
  expect(statusOf(started.find(isPrerenderer).pid).nice).toBe(Math.min(19, getPriority() + 10));
});

describe.runIf(process.platform === 'linux')('prerender', { tags: ['slow'] }, () => {
  beforeEach(raisePriority);

  test('leaves an export nothing to make, changes no byte, and shows in no record or hook', async () => {
    const after = vi.fn();
    const { project, main, path, beside } = await prerendering({ hooks: { after } });
    await main.apply([
      { type: 'grade', ...GRADE },
      { type: 'cut', ranges: [{ start: '30f', end: '45f' }] },
    ]);
    const [log, calls] = [await project.log(), after.mock.calls.length];
    await hasEntries(path, 'renders');
    await hasEntries(path, 'calls');
    expect([await project.log(), after.mock.calls.length]).toEqual([log, calls]);

    const started = watchProcesses();
    const { effect } = await project.export('main', beside('out.mp4'));
    expect([effect.stats.framesReused, started]).toEqual([345, []]);
    expect(await framesShown(beside('out.mp4'))).toEqual([
      [0, 30],
      [45, 360],
    ]);
    await project.close();
    rmSync(join(path, 'cache'), { recursive: true });
    expect((await (await opened(path)).render('main')).sha256).toBe(effect.sha256);
  });

  test('follows a still through every kind of move, in the format of the last export', async () => {
    const { project, main, path, beside } = await projectOf(await markedStill(), { prerender: true });
    await project.export('main', beside('first.webp'));
    let step = 0;
    const isReady = async (branch, move) => {
      await project.gc({ maxBytes: 0 });
      rmSync(join(path, 'cache'), { recursive: true });
      await move();
      await hasEntries(path, 'stills');
      expect((await project.export(branch, beside(`${step++}.webp`))).effect.stats.framesEncoded).toBe(0);
    };
    await isReady('main', () => main.grade(GRADE));
    await isReady('main', () => main.undo());
    await isReady('other', () => project.fork('other'));
    await project.branch('other').rotate({ degrees: 90 });
    await isReady('main', () => main.merge('other'));
    await isReady('main', () => main.revertTo('source'));
  });

  test("draws a user's own filter", async () => {
    const soften = defineEdit({
      type: 'acme.soften',
      description: 'Soften the picture.',
      params: z.object({}),
      resolve: (_, parent) => [
        { op: 'step', track: 'picture', range: parent.range({}), step: { type: 'acme.soften', version: 1, args: {} } },
      ],
      filter: { video: (_, { size }) => [{ name: 'boxblur', options: { luma_radius: size.width / 128 } }] },
    });
    const { project, main, path } = await prerendering({ edits: [soften] });
    await main.apply([{ type: 'trim', end: 1 }, { type: 'acme.soften' }]);
    await hasEntries(path, 'renders');
    expect((await project.render('main')).stats.framesReused).toBe(30);
  });

  test('is suspended during a call, which waits for none of its chunks', async () => {
    const { project, first, chunks, beside } = await underWay();
    const exporting = project.export('main', beside('out.mp4'));
    const { parent } = statusOf(first[0]);
    await until(() => expect(statusOf(parent).state).toBe('T'));
    expect((await exporting).effect.stats.framesEncoded).toBe(360);
    await until(() => expect(chunks.running()).toEqual([]));
  });

  test("is suspended during another program's render", async () => {
    const { path, first } = await underWay();
    const { parent } = statusOf(first[0]);
    const call = new ScratchFolder(join(path, 'cache'));
    call.pin('an entry');
    await until(() => expect(statusOf(parent).state).toBe('T'));
    call.close();
    await until(() => expect(statusOf(parent).state).not.toBe('T'));
  });

  test('keeps half-made chunks over calls and newer heads, and drops those that are not needed', async () => {
    const { project, main, path, first, chunks } = await underWay();
    await project.log();
    await main.trim({ end: 9 });
    await sleep(A_WHILE);
    expect(chunks.running()).toEqual(first);

    await main.grade({ ...GRADE, end: 1 });
    await until(() => expect(first.filter(statusOf)).toHaveLength(1));
    chunks.release();
    await hasEntries(path, 'renders');
    expect(chunks.begun()).toHaveLength(entriesIn(path, 'chunks').length + 1);
    const render = await project.render('main');
    expect([render.stats.framesReused, await framesShown(render)]).toEqual([270, [[0, 270]]]);
  });

  test('stops at a halt from another process, and goes on after it', async () => {
    const { path, chunks } = await underWay();
    execFileSync(process.execPath, [BIN, 'halt', '--project', path]);
    await until(() => expect([chunks.running(), entriesIn(path, 'calls')]).toEqual([[], []]));
    chunks.release();
    execFileSync(process.execPath, [BIN, 'resume', '--project', path]);
    await hasEntries(path, 'renders');
  });

  test.for([
    ['a rule', { rules: [{ type: 'export', decision: 'block' }] }],
    ['a spent budget', { budget: { writes: 1 } }],
  ])('does not begin where %s would block the export', async ([, policy]) => {
    const project = await opened(tempPath('test.cutlog'), { prerender: true, run: 'r' });
    await project.setPolicy(policy);
    const started = watchProcesses();
    await project.branch('main').import(await markedStill());
    await sleep(A_WHILE);
    expect(started.filter(isPrerenderer)).toEqual([]);

    await project.setPolicy({ budget: { writes: 2 } });
    await until(() => expect(started.filter(isPrerenderer)).toHaveLength(1));
    expect((await project.export('main', tempPath('out.png'))).effect.status).toBe('done');
  });

  test('sends nothing to a farm', async () => {
    const onConnection = vi.fn((socket) => socket.destroy());
    const server = createServer(onConnection).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const farm = { redis: `redis://127.0.0.1:${server.address().port}`, store: tempPath('store') };
    const { main, path } = await prerendering({ farm });
    await main.apply([
      { type: 'trim', end: 1 },
      { type: 'grade', ...GRADE },
    ]);
    await hasEntries(path, 'renders');
    expect([entriesIn(path, 'chunks').length, onConnection.mock.calls]).toEqual([1, []]);
  });

  test.for(['gc', 'purge'])('%s leaves nothing, and nothing comes back', async (call) => {
    const { project, path, imported, chunks } = await underWay();
    if (call === 'gc') await project.gc({ maxBytes: 0 });
    else await approved(project, () => project.purge(imported.effect.reads[0]));
    expect(entriesIn(path, 'calls')).toEqual([]);
    chunks.release();
    await sleep(A_WHILE);
    expect(['calls', 'chunks', 'renders'].flatMap((kind) => entriesIn(path, kind))).toEqual([]);
  });

  test('close ends it', async () => {
    const { project, path, chunks } = await underWay();
    await project.close();
    expect(entriesIn(path, 'calls')).toEqual([]);
    await until(() => expect(chunks.running()).toEqual([]));
  });

  test('a lost process troubles no call, and the next head is rendered', async () => {
    const { main, path, first, chunks } = await underWay();
    process.kill(statusOf(first[0]).parent, 'SIGKILL');
    await until(() => expect([chunks.running(), entriesIn(path, 'calls')]).toEqual([[], []]));
    chunks.release();
    await main.trim({ end: 1 });
    await hasEntries(path, 'renders');
  });

  test.for(['ends without close', 'is killed'])('leaves no process when the program %s', async (how) => {
    const [chunks, path] = [holdChunks(), tempPath('test.cutlog')];
    const script = `
      import { openProject } from 'cutlog';
      import os from 'node:os';
      import { syncBuiltinESMExports } from 'node:module';
      os.getPriority = () => ${getPriority()};
      syncBuiltinESMExports();
      const main = (await openProject(process.argv[1], { prerender: true })).branch('main');
      await main.import(process.argv[2]);
      await main.grade({ saturation: 1.2 });
      process.stdin.resume();`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', script, path, await video()]);
    const exited = once(child, 'exit');
    await until(() => expect(chunks.running()).not.toEqual([]));
    const { parent } = statusOf(chunks.running()[0]);
    if (how === 'is killed') {
      process.kill(-parent, 'SIGSTOP');
      child.kill('SIGKILL');
    } else {
      child.stdin.end();
      expect([await exited, entriesIn(path, 'calls')]).toEqual([[0, null], []]);
    }
    await until(() => expect([chunks.running(), statusOf(parent)]).toEqual([[], undefined]));
  });
});
