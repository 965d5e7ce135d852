import { copyFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { framesShown, markedVideo, tempPath } from '../../../fixtures/index.mjs';
import { opened, projectOf, refusal, watchProcesses } from './support/projects.js';

/** Its chunks are 60 frames long. */
const clip = await markedVideo({ frames: 180, gop: 60 });
const grade = { type: 'grade', contrast: 1.1 };

test('moves and questions start no process', async () => {
  const started = watchProcesses();
  const { project, main, imported } = await projectOf(clip);
  expect(started.splice(0)).not.toEqual([]);
  await main.trim({ start: 1 });
  await project.fork('copy');
  await project.label('short', 'main');
  await main.revertTo(imported.id);
  await main.undo();
  await main.redo();
  await project.diff('main', 'copy');
  expect(started).toEqual([]);
});

test('a render pays only for what changed, and gives the same bytes however it was reached', {
  tags: ['slow'],
}, async () => {
  const original = tempPath('original.mp4');
  copyFileSync(clip, original);
  const { project, main, path, beside } = await projectOf(original, { jobs: 2 });
  const { head } = await main.apply([grade]);
  const fractions = [];
  const whole = await project.render('main', { onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(whole.stats).toMatchObject({ framesEncoded: 180, framesCopied: 0, framesReused: 0 });
  expect([fractions.at(-1), fractions]).toEqual([1, fractions.toSorted((a, b) => a - b)]);

  await main.cut({ ranges: ['3f..13f'] });
  expect((await project.render('main')).stats).toMatchObject({ framesEncoded: 50, framesReused: 120 });
  const last = await main.cut({ ranges: ['115f..125f'], asOf: 'source' });
  const warm = await project.render('main');
  expect(warm.stats).toMatchObject({ framesEncoded: 110, framesReused: 50 });
  const bytes = readFileSync(warm.path);

  await main.revertTo(head);
  await project.fork('copy', { from: last.id });
  const started = watchProcesses();
  expect(await project.render('main')).toMatchObject({ sha256: whole.sha256, stats: { framesEncoded: 0 } });
  expect(await project.render('copy')).toMatchObject({ sha256: warm.sha256, stats: { framesEncoded: 0 } });
  expect(started).toEqual([]);

  await project.close();
  rmSync(original);
  rmSync(join(path, 'cache'), { recursive: true });
  renameSync(path, beside("moved 'here'"));
  const cold = await (await opened(beside("moved 'here'"), { jobs: 1 })).render('copy');
  expect(cold.stats.framesEncoded).toBe(160);
  expect(readFileSync(cold.path).equals(bytes)).toBe(true);
  expect((await framesShown(cold)).join(' ')).toBe('0,3 13,115 125,180');
});

test('one file imported to several branches at once reaches them all', async () => {
  const project = await opened(tempPath('test.cutlog'));
  const records = await Promise.all(['a', 'b', 'c', 'd'].map((name) => project.branch(name).import(clip)));
  expect(records.map(({ effect }) => effect.after.frames)).toEqual([180, 180, 180, 180]);
});

test('an abort leaves no ffmpeg and no file', async () => {
  const { project, main, beside } = await projectOf(clip);
  await main.apply([
    { type: 'resize', width: 1920 },
    { type: 'transcode', preset: 'veryslow' },
  ]);
  const [started, controller] = [watchProcesses(), new AbortController()];
  const exporting = refusal(() => project.export('main', beside('out.mp4'), { signal: controller.signal }));
  const encoders = () => started.filter(({ spawnargs }) => spawnargs?.includes('veryslow'));
  await expect.poll(() => encoders().length, { timeout: 60_000 }).toBeGreaterThan(0);
  controller.abort();
  expect(await exporting).toMatch(/^ABORTED/);
  expect(encoders().filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null)).toEqual([]);
  expect(await project.actions()).toEqual([]);
  expect(await project.verify()).toMatchObject({ ok: true });
});
