import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { limitReversing, processBytes } from '../../src/video/encode/memory.js';
import { byReversedLayers, reversedGrid } from '../../src/video/plan/reversed.js';

const sourceOf = (width, height, bits = 8) => ({
  ...{ stored: { width, height }, size: { width, height }, sampling: { bits, chroma: '420' } },
  ...{ length: 100, reversed: true },
});

test.each([
  [sourceOf(1920, 1080), [0, 40]],
  [sourceOf(1920, 1080, 10), [0, 20, 40, 70]],
  [sourceOf(3840, 2160), [0, 13, 26, 40, 55, 70, 85]],
])('larger frames are reversed in shorter cells', (source, grid) => {
  expect(reversedGrid([0, 60], source)).toEqual(grid);
});

test('a piece is cut where its reversed layer leaves a cell', () => {
  const piece = { at: [5, 1], perTick: [1, 1], length: 50 };
  const layer = { indexed: { source: sourceOf(64, 36), grid: [0, 20, 40] }, piece };
  expect(byReversedLayers({ ...piece, motions: [{ layer }] }).map(({ length }) => length)).toEqual([15, 20, 15]);
});

test.each([
  [sourceOf(1920, 1080), 60, 3],
  [sourceOf(3840, 2160), 15, 1],
  [sourceOf(7680, 4320), 4, 1],
  [{ ...sourceOf(3840, 2160), reversed: undefined }, 60, 8],
])('only as many jobs reverse at once as memory allows, and a failure frees its share', async (source, to, most) => {
  const job = { source, window: { from: 0, to }, pieces: [] };
  const bytes = processBytes(job, 70 * source.size.width * source.size.height);
  const counts = [];
  let running = 0;
  const task = async () => {
    counts.push(++running);
    await nextTurn();
    running--;
    throw new Error('failed');
  };
  await Promise.allSettled(Array.from({ length: 8 }, () => limitReversing(job, bytes, task)));
  expect([counts.length, Math.max(...counts)]).toEqual([8, most]);
});
