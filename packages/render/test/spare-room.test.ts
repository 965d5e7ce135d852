import { existsSync, utimesSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../../fixtures/index.mjs';
import { DiskCache } from '../src/cache/disk-cache.js';
import { collect, purge } from '../src/cache/eviction.js';
import { ScratchFolder } from '../src/cache/scratch-folder.js';
import { SpareRoom } from '../src/cache/spare-room.js';

const MAX_BYTES = 300;
const keyOf = (name) => ({ kind: 'chunks', extension: 'bin', inputs: name });
const fill = (path) => writeFile(path, Buffer.alloc(100));
const left = (...entries) => entries.map(({ path }) => existsSync(path));

function caches() {
  const root = tempFolder();
  const witness = new ScratchFolder(root);
  onTestFinished(() => witness.close());
  const idle = () => new DiskCache(root, undefined, new SpareRoom(root, MAX_BYTES, witness.path));
  const put = (cache, name) => cache.getOrCreate(keyOf(name), fill).finally(() => cache.close(MAX_BYTES));
  return { root, idle, asked: (name) => put(new DiskCache(root), name), ahead: (name) => put(idle(), name) };
}

test('what is made ahead displaces only what has lain unused for a week', async () => {
  const { asked, ahead } = caches();
  const entries = [await asked('a'), await asked('b'), await asked('c')];
  await expect(ahead('d')).rejects.toThrow('the cache is full');
  expect(left(...entries)).toEqual([true, true, true]);

  const longAgo = new Date(Date.now() - 8 * 86_400_000);
  utimesSync(dirname(entries[1].path), longAgo, longAgo);
  expect(left(await ahead('d'), ...entries)).toEqual([true, true, false, true]);
});

test('it is evicted first, until a call has used it', async () => {
  const { asked, ahead } = caches();
  const entries = [await asked('a'), await ahead('b'), await ahead('c')];
  await asked('b');
  await asked('d');
  expect(left(...entries)).toEqual([true, true, false]);
});

test('it holds up neither a call nor an eviction', async () => {
  const { root, idle, asked } = caches();
  const cache = idle();
  const done = await cache.getOrCreate(keyOf('a'), fill);
  cache.pinForUser(done);
  const raced = await cache.getOrCreate(keyOf('b'), async (path) => {
    expect((await asked('b')).made).toBe(true);
    await fill(path);
  });
  expect([raced.made, collect(root, 0)]).toEqual([false, 200]);
  await cache.close(MAX_BYTES);
});

test('nothing is made ahead once a source has been purged, even by a render that starts later', async () => {
  const { root, ahead } = caches();
  purge(root, 'f'.repeat(64));
  await expect(ahead('a caption')).rejects.toThrow('a source was purged');
});
