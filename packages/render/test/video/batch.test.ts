import { expect, test } from 'vitest';
import { planBatch } from '../../src/video/encode/batch.js';
import { batchBytes } from '../../src/video/encode/memory.js';

const SIZES = { '720p': [1280, 720], '1080p': [1920, 1080], '4K': [3840, 2160] };

/** So many chunks of 60 frames, `parts` to a GOP. */
function chunksOf(name, count, parts) {
  const [width, height] = SIZES[name];
  const size = { width, height };
  const source = { sha256: 'a', rate: [30, 1], size, stored: size, sampling: { bits: 8, chroma: '420' } };
  return Array.from({ length: count }, (_, cell) => ({
    ...{ source, pieces: [], encoding: { codec: 'h264', preset: 'veryfast', size } },
    window: { from: 60 * cell, to: 60 * (cell + 1), keyframe: Math.floor(cell / parts) || null, steady: true },
  }));
}

function batchesOf(chunks, jobs, memory = Infinity) {
  const [first, ...others] = chunks;
  if (!first) return [];
  const batch = planBatch(first, others, jobs, memory);
  const left = others.filter((chunk) => !batch.includes(chunk));
  return [batch, ...batchesOf(left, jobs, memory)];
}

const lengthsOf = (batches) => batches.map(({ length }) => length);

test.each([
  ['720p', 1, [2, 2, 2, 2, 1, 1, 1, 1]],
  ['1080p', 1, Array(12).fill(1)],
  ['720p', 4, [4, 4, 2, 1, 1]],
  ['4K', 4, [4, 4, 2, 1, 1]],
  ['720p', 3, [3, 3, 3, 1, 1, 1]],
])('%s with %i parts to a GOP: a GOP is decoded once, until jobs would end apart', (name, parts, lengths) => {
  expect(lengthsOf(batchesOf(chunksOf(name, 12, parts), 2))).toEqual(lengths);
});

test('at a variable rate, only the parts of one GOP share a decoder', () => {
  const unsteady = (chunk) => ({ ...chunk, window: { ...chunk.window, steady: false } });
  expect(lengthsOf(batchesOf(chunksOf('720p', 2, 1).map(unsteady), 1))).toEqual([1, 1]);
  expect(lengthsOf(batchesOf(chunksOf('720p', 4, 2).map(unsteady), 1))).toEqual([2, 2]);
});

test('the few chunks of one edit each have a process', () => {
  expect(lengthsOf(batchesOf(chunksOf('720p', 3, 4), 2))).toEqual([1, 1, 1]);
});

test('a batch goes forwards through its source, whatever order its chunks wait in', () => {
  const [a, b, c, d] = chunksOf('1080p', 4, 4);
  const other = { ...c, source: { ...c.source, sha256: 'b' } };
  expect(planBatch(b, [d, other, a, { ...b }, c], 1, Infinity)).toEqual([b, c, d]);
});

test('a batch leaves the other jobs their memory', () => {
  const batches = batchesOf(chunksOf('4K', 12, 4), 2, 3e9);
  expect(lengthsOf(batches)).toEqual([2, 2, 2, 2, 2, 1, 1]);
  expect(Math.max(...batches.map(batchBytes))).toBeLessThanOrEqual(1.5e9);
});
