import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { markedStill, markedVideo, pixelsOf } from '../../../fixtures/index.mjs';
import { stampOf } from '../../store/src/blobs/checks.js';
import { hashFile } from '../../store/src/files.js';
import { opened, projectOf, refusal } from './support/projects.js';

const clip = await markedVideo({ frames: 30, gop: 10, sound: false });
afterEach(() => void vi.useRealTimers());

/** A project with the bytes of a sound export, an empty cache, and ways to damage its source. */
async function damageable() {
  const made = await projectOf(clip);
  const [sha256] = made.imported.effect.reads;
  const stored = join(made.path, 'sources', sha256);
  const right = readFileSync((await made.project.render('main')).path);
  rmSync(join(made.path, 'cache'), { recursive: true });

  /** Flips 200 bytes inside a frame, and keeps the size and the time. */
  function overwrite() {
    const [bytes, { atime, mtime }] = [readFileSync(stored), statSync(stored)];
    const first = bytes.indexOf('mdat') + 900;
    for (let at = first; at < first + 200; at++) bytes[at] ^= 0x55;
    chmodSync(stored, 0o644);
    writeFileSync(stored, bytes);
    utimesSync(stored, atime, mtime);
  }

  /** As a failing disk does it: the file system shows nothing. */
  function rot() {
    overwrite();
    const check = join(made.path, 'checks', 'sources', sha256);
    writeFileSync(check, JSON.stringify({ ...JSON.parse(readFileSync(check, 'utf8')), stamp: stampOf(stored) }));
  }

  async function exportsRight(project = made.project) {
    await project.export('main', made.beside('out.mp4'));
    return readFileSync(made.beside('out.mp4')).equals(right);
  }
  return { ...made, sha256, stored, overwrite, rot, exportsRight };
}

test('a source that was written to is not read, though its size and time are the same', {
  tags: ['slow'],
}, async () => {
  const { project, main, overwrite, exportsRight, beside } = await damageable();
  overwrite();
  expect(await refusal(() => project.render('main'))).toMatch(/^CORRUPT_PROJECT/);
  expect(await refusal(exportsRight)).toMatch(/^CORRUPT_PROJECT/);
  expect(existsSync(beside('out.mp4'))).toBe(false);
  await main.import(clip);
  expect(await exportsRight()).toBe(true);
});

test('an export finds damage that shows in no stamp, though another process cached the render', async () => {
  const { project, path, rot, exportsRight } = await damageable();
  rot();
  await project.render('main');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 1000 });
  const other = await opened(path);
  expect(await refusal(() => exportsRight(other))).toMatch(/^CORRUPT_PROJECT/);
});

test('an export from the cache hashes no source that nothing has read since its last hash', async () => {
  const { project, rot, exportsRight } = await damageable();
  await project.render('main');
  await project.verify();
  rot();
  await sleep(50);
  expect(await exportsRight()).toBe(true);
});

test.each([
  ['verify and an import', ({ project }) => project.verify()],
  ['an import alone', () => {}],
  ['deleting it and an import', ({ stored }) => rmSync(stored)],
])('what was made from a damaged source is gone after %s', async (_, first) => {
  const made = await damageable();
  made.rot();
  const damaged = await made.project.render('main');
  await first(made);
  await (await opened(made.path)).branch('main').import(clip);
  expect(existsSync(damaged.path)).toBe(false);
  expect([await made.exportsRight(), (await made.project.verify()).ok]).toEqual([true, true]);
});

test('the file that an exported timeline points at is repaired too', { tags: ['slow'] }, async () => {
  const { project, main, path, sha256, overwrite, beside } = await damageable();
  await project.export('main', beside('cut.otio'));
  overwrite();
  await main.import(clip);
  const folder = join(path, 'sources', 'named', sha256);
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name)).equals(readFileSync(clip)))).toEqual([
    true,
  ]);
});

test.each([
  ['photo', (main) => main.crop({ x: 2, y: 2, width: 60, height: 44 })],
  [
    'watermark',
    async (main, source) =>
      main.import(await markedStill()).then(() => main.overlay({ source, width: 64, gravity: 'center' })),
  ],
])('pixels in memory from a damaged %s are not used once it is put back', async (name, edit) => {
  const prepare = (image) => image.tiff({ compression: 'none' });
  const file = await markedStill({ name: 'grey.tiff', paint: () => [99, 99, name.length], prepare });
  const { project, main, path } = await projectOf(file);
  await edit(main, file);
  const sha256 = await hashFile(file);
  const [stored, check] = [join(path, 'sources', sha256), join(path, 'checks', 'sources', sha256)];
  chmodSync(stored, 0o644);
  writeFileSync(stored, readFileSync(stored).fill(0, 100, 8000));
  writeFileSync(check, JSON.stringify({ ...JSON.parse(readFileSync(check, 'utf8')), stamp: stampOf(stored) }));
  const shown = async () => (await pixelsOf(await project.render('main'))).rgb(32, 24);
  const damaged = await shown();
  await project.branch('again').import(file);
  expect([damaged, await shown()]).toEqual([
    [0, 0, 0],
    [99, 99, name.length],
  ]);
});
