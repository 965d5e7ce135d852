import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hashText, Store } from '#store';
import { tempPath } from '../../../fixtures/index.mjs';

const note = (id) => ({
  id,
  write: id,
  kind: 'note',
  type: 'note',
  branch: null,
  parent: null,
  effect: {},
  createdAt: 'now',
});

async function newStore() {
  const store = await Store.open(tempPath('test.cutlog'));
  onTestFinished(() => store.close());
  return store;
}

function fileOf(text) {
  const path = tempPath('file');
  writeFileSync(path, text);
  return path;
}

test('each hash covers the record and the hash before it', async () => {
  const [first, { hash, ...second }] = (await newStore()).append([note('a'), note('b')]);
  expect(hash).toBe(hashText(first.hash + JSON.stringify(second)));
});

test('an append is all or nothing', async () => {
  const store = await newStore();
  expect(() => store.append([note('a'), note('a')])).toThrow();
  expect([store.log.end.seq, store.audit()]).toEqual([0, []]);
});

test.each(["UPDATE records SET body = ''", 'DELETE FROM records', "REPLACE INTO records VALUES (1, 'a', '', '')"])(
  'the log refuses %s',
  async (sql) => {
    const store = await newStore();
    store.append([note('a')]);
    const sqlite = new Sqlite(store.layout.log);
    onTestFinished(() => void sqlite.close());
    expect(() => sqlite.exec(sql)).toThrow('append-only');
  },
);

test('ids are found by their beginning', async () => {
  const store = await newStore();
  store.append(['abcd1', 'abcdz', 'abce0'].map(note));
  expect(store.log.idsStartingWith('abcd', 5)).toEqual(['abcd1', 'abcdz']);
});

test('a file stays only if it is kept, and only with the hash that was announced', async () => {
  const { sources } = await newStore();
  await (await sources.stage(fileOf('a'), hashText('a'))).release();
  await (await sources.stage(fileOf('b'), hashText('b'))).keep();
  await expect(sources.stage(fileOf('c'), hashText('d'))).rejects.toMatchObject({ code: 'SOURCE_CHANGED' });
  expect(await sources.hashes()).toEqual([hashText('b')]);
});

test.each(['kept', 'refused'])('a staged file can be read on after another copy of it is %s', async (outcome) => {
  const { sources, layout } = await newStore();
  const stage = () => sources.stage(fileOf('a'), hashText('a'));
  const [first, second] = [await stage(), await stage()];
  const path = sources.path(hashText('a'));
  if (outcome === 'kept') await first.keep();
  await first.release();
  expect(readFileSync(path, 'utf8')).toBe('a');
  await second.keep();
  await second.release();
  expect([await sources.examine(hashText('a')), readdirSync(layout.staging)]).toEqual(['whole', []]);
});

test('sources without their log are not taken for a new project', async () => {
  const store = await newStore();
  await (await store.sources.stage(fileOf('a'), hashText('a'))).keep();
  store.close();
  rmSync(store.layout.log);
  await expect(Store.open(store.layout.root)).rejects.toMatchObject({ code: 'CORRUPT_PROJECT' });
});

test('a lock has one holder at a time', async () => {
  const { locks } = await newStore();
  const ran = [];
  const attempt = (name, mark) => locks.ifFree(name, async () => void ran.push(mark));
  await locks.holding('a', () => Promise.all([attempt('a', 'held'), attempt('b', 'other')]));
  await attempt('a', 'released');
  expect(ran).toEqual(['other', 'released']);
});

test('a source that has been read is hashed early if its hash will soon be too old', async () => {
  const { sources } = await newStore();
  const text = 'a'.repeat(1_000_000);
  const [sha256, examine] = [hashText(text), vi.spyOn(sources, 'examine')];
  await (await sources.stage(fileOf(text), sha256)).keep();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  await sources.examine(sha256);
  const isHashed = async (aheadMs) => {
    examine.mockClear();
    expect(await sources.recheck(sha256, undefined, aheadMs)).toBe('whole');
    return examine.mock.calls.length > 0;
  };
  sources.path(sha256);
  expect([await isHashed(0), await isHashed(900), await isHashed(1100), await isHashed(1100)]).toEqual([
    false,
    false,
    true,
    false,
  ]);
});
