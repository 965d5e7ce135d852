import { expect, test } from 'vitest';
import { displayMatrix, ROTATIONS, rotationOf } from '../../src/formats/mp4/rotation.js';
import { checkFrames } from '../../src/video/encode/check.js';
import { headOf } from '../../src/video/plan/copy/head.js';

const ONE = 1 << 16;
const spanOf = (frames, order) => ({ tick: 0, frames, order, positions: order, sizes: order, setsAt: 0, patches: {} });
const ten = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

test.each([
  ['whole, if more is played', spanOf(14, ten), 15, [14, 10]],
  ['whole, if a frame is missing early', spanOf(14, [...ten, 12, 13]), 14, [14, 12]],
  ['without the end of a hold that ends the clip', spanOf(40, ten), 30, [28, 10]],
  ['leaving no lone frame of a hold', spanOf(14, ten), 11, [9, 9]],
  ['without a last group that lacks a frame', spanOf(14, [...ten, 13, 10, 12]), 14, [10, 10]],
  ['with such a group, if more is encoded', spanOf(20, [...ten, 13, 10, 12]), 16, [14, 13]],
])('a span with dropped frames is copied %s', (_, span, room, expected) => {
  const { frames, order } = headOf(span, room);
  expect([frames, order.length]).toEqual(expected);
});

test('a matrix has a rotation only if it does nothing else', () => {
  const size = { width: 1920, height: 1080 };
  expect(displayMatrix(90, size)).toEqual([0, ONE, 0, 2 ** 32 - ONE, 0, 0, 1080 * ONE, 0, 1 << 30]);
  expect(ROTATIONS.map((rotation) => rotationOf(displayMatrix(rotation, size)))).toEqual(ROTATIONS);
  const others = [[0, ONE, 0, ONE, 0, 0], [-ONE, 0, 0, 0, ONE, 0], [0, 2 * ONE, 0, -ONE, 0, 0], displayMatrix(), []];
  expect(others.filter(rotationOf)).toEqual([]);
});

test('a file may lack only the frames that are held, and is checked at its stored size', () => {
  const table = (...times) => ({ size: { width: 4, height: 2 }, timeScale: 30, times: Float64Array.from(times) });
  const expected = { frames: 4, size: { width: 2, height: 4 }, rate: [30, 1], rotation: 90, held: new Set([1]) };
  checkFrames('It', table(0, 3, 2), expected);
  expect(() => checkFrames('It', table(0, 1, 3), expected)).toThrow('frame 2 at the wrong time');
  expect(() => checkFrames('It', table(0, 2), expected)).toThrow('3 frames instead of 4');
  expect(() => checkFrames('It', table(0, 2, 3), { ...expected, rotation: 180 })).toThrow('4x2 instead of 2x4');
});
