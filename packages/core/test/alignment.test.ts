import { expect, test } from 'vitest';
import { align, counterpart, fold } from '../src/index.js';

const size = { width: 64, height: 36 };
const media = {
  sha256: 'a',
  name: 'a.mp4',
  kind: 'video',
  format: 'mp4',
  rate: [30, 1],
  length: 100,
  size,
  sound: null,
};
const edited = (timeline, op) => fold(timeline, [op], { by: 'test' });
const source = edited(null, { op: 'start', media });

test('a counterpart shows the same material, or else what follows the gap', () => {
  const { links, removed } = align(source, edited(source, { op: 'hide', ranges: [{ start: 20, end: 50 }] }));
  expect(removed).toEqual([{ start: 20, end: 50 }]);
  expect([5, 30, 60].map((tick) => counterpart(links, 'a', tick))).toEqual([5, 20, 30]);
  expect(counterpart(links, 'b', 20)).toBe(50);
});

test('counterparts follow order and speed', () => {
  const swapped = edited(source, {
    op: 'arrange',
    ranges: [
      { start: 80, end: 100 },
      { start: 0, end: 80 },
    ],
  });
  const { links, moved } = align(source, swapped);
  expect(moved).toEqual([{ start: 0, end: 20 }]);
  expect(counterpart(links, 'b', 5)).toBe(85);
  expect(counterpart(align(source, edited(source, { op: 'retime', factor: [2, 1] })).links, 'b', 10)).toBe(20);
});

test('equal timelines are one link', () => {
  const whole = { start: 0, end: 100 };
  expect(align(source, source)).toMatchObject({ links: [{ a: whole, b: whole }], removed: [], altered: [] });
});
