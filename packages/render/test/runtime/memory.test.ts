import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createBudget } from '../../src/runtime/budget.js';
import { memoryLimit } from '../../src/runtime/memory.js';
import { batchBytes } from '../../src/video/encode/memory.js';

const GB = 2 ** 30;

function bytesOf(height, { bits = 8, chroma = '420', atEdit = false, ...encoding } = {}) {
  const size = { width: (height * 16) / 9, height };
  const source = { size, stored: size, sampling: { bits: 8, chroma: '420' } };
  const settings = { codec: 'h264', preset: 'veryfast', size, working: { bits, chroma }, ...encoding };
  return batchBytes([{ source, atEdit, window: { from: 0, to: 60 }, pieces: [], encoding: settings }]);
}

test.each([
  [4 * GB, undefined],
  [4 * GB, 0],
  [4 * GB, 2 ** 64],
  [256 * GB, 4 * GB],
])('%i bytes with a container limit of %s run three 4K encoders of 64', async (installed, constrained) => {
  const budget = createBudget(memoryLimit(installed, constrained));
  const counts = [];
  let running = 0;
  const encode = async () => {
    counts.push(++running);
    await nextTurn();
    running--;
  };
  await Promise.all(Array.from({ length: 64 }, () => budget(bytesOf(2160), encode)));
  expect([counts.length, Math.max(...counts)]).toEqual([64, 3]);
});

test.each([
  [720, {}, 150],
  [1080, {}, 220],
  [2160, {}, 640],
  [720, { atEdit: true }, 156],
  [720, { preset: 'veryslow' }, 425],
  [720, { codec: 'hevc' }, 224],
  [720, { codec: 'hevc', bits: 10 }, 334],
  [720, { codec: 'hevc', bits: 10, chroma: '444' }, 466],
  [720, { codec: 'vp9' }, 204],
  [720, { codec: 'av1', bits: 10 }, 484],
])('the estimate for %ip with %j covers the measured %i MB', (height, encoding, measured) => {
  const ratio = bytesOf(height, encoding) / (measured * 1e6);
  expect(ratio).toBeGreaterThanOrEqual(0.95);
  expect(ratio).toBeLessThan(1.7);
});

test('what can never fit runs alone, an urgent task goes first, and an aborted one leaves at once', async () => {
  const budget = createBudget(memoryLimit(GB / 4, undefined));
  const [started, stopping] = [[], new AbortController()];
  let release = () => {};
  const run = (name, options) => budget(GB, async () => started.push(name), options);
  const first = budget(GB, () => new Promise((resolve) => (release = resolve)));
  const stopped = run('stopped', { signal: stopping.signal });
  const rest = [run('ordinary'), run('urgent', { urgent: true })];
  stopping.abort();
  await expect(stopped).rejects.toMatchObject({ code: 'ABORTED' });
  expect(started).toEqual([]);
  release();
  await Promise.all([first, ...rest]);
  expect(started).toEqual(['urgent', 'ordinary']);
});
