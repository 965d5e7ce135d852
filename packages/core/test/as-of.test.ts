import { expect, test } from 'vitest';
import { AsOf } from '#core';
import { edit, edited, played, refusal, video } from './editing.js';

const source = video();
const cut = (...ranges) => ({ type: 'cut', ranges, asOf: 'source' });
const keep = (...ranges) => ({ type: 'keep', ranges });

test.each([
  ['cuts from one transcript stay right', [cut('1..2'), cut('5..6'), cut('3..4')], '0,1 2,3 4,5 6,10'],
  ['a cut maps piece by piece', [keep('5..10', '0..5'), cut('4..6')], '6,10 0,4'],
  ['a cut takes every repeat', [keep('0..3', '0..3'), cut('1..2')], '0,1 2,3 0,1 2,3'],
  ['an end may lie in removed material', [cut('1..3'), { type: 'trim', start: 2, end: 5, asOf: 'source' }], '3,5'],
  ['keep brings nothing back', [cut('2..3'), { ...keep('6..7', '1..4'), asOf: 'source' }], '6,7 1,2 3,4'],
  ['a negative time counts from the earlier end', [cut('9..'), cut('-2..')], '0,8'],
])('%s', async (_, edits, expected) => {
  expect(played(await edited(source, ...edits)).join(' ')).toBe(expected);
});

test('cutting what is gone warns and changes nothing', async () => {
  const { effect } = await edit(
    await edited(source, cut('1..3')),
    'cut',
    { ranges: ['1..2'], asOf: 'a' },
    { a: source },
  );
  expect([effect.changed, effect.warnings]).toEqual([[], ['cut names only material that has been removed already']]);
});

test('a range whose ends have been reordered is a conflict', async () => {
  const trim = { type: 'trim', start: 4, end: 6, asOf: 'source' };
  expect(await refusal(() => edited(source, keep('5..10', '0..5'), trim))).toMatch(/^CONFLICT: The two ends of trim/);
});

test.each([
  ['trim', { start: 1 }],
  ['cut', { ranges: ['1..2'] }],
])('%s refuses times on the timeline of another source', async (type, params) => {
  const other = video({ sha256: 'b'.repeat(64) });
  expect(await refusal(() => edit(source, type, { ...params, asOf: 'other' }, { other }))).toMatch(/^CONFLICT/);
});

test('a moment plays nowhere, once or several times', async () => {
  const map = new AsOf(source, await edited(source, keep('4..6', '0..1', '5..6')));
  expect([60, 0, 150].map((tick) => map.ticks(tick))).toEqual([[], [60], [30, 90]]);
});
