import { expect, test } from 'vitest';
import { clipsOf, EditCatalogue, LIMITS } from '#core';
import { edit, edited, refusal, still, video } from './editing.js';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const halfDay = () => video({ length: 12 * 3600 * 30, size: { width: 7680, height: 4320 } });
const cuts = { type: 'cut', ranges: many(10_000, (n) => ({ start: 4 * n + 1, end: 4 * n + 2 })) };

test('12 hours of 8K take 10,000 cuts', async () => {
  expect(clipsOf(await edited(halfDay(), cuts, { type: 'rotate', degrees: 90 }))).toHaveLength(10_001);
});

test.each([
  ['pixels on a side of a video', video, 'resize', { width: 100_000 }],
  ['pixels in a video frame', video, 'resize', { width: 16_000, height: 16_000 }],
  ['pixels on a side of a still', still, 'pad', { left: 70_000 }],
  ['pixels in a still', still, 'resize', { width: 60_000 }],
  ['seconds', halfDay, 'speed', { factor: 0.05 }],
  ['seconds', halfDay, 'keep', { ranges: many(5, () => ({ start: 0, end: '12:00:00' })) }],
  ['items in a list', video, 'cut', { ranges: many(LIMITS.items.most + 1, () => '1..2') }],
  ['characters in a text', video, 'text', { text: 'a'.repeat(LIMITS.text.most + 1) }],
  ['clips in a timeline', halfDay, 'keep', { ranges: many(20_000, (n) => ({ start: n, end: n + 20_000 })) }],
])('too many %s are refused (%#)', async (unit, source, type, params) => {
  expect(await refusal(() => edit(source(), type, params))).toMatch(new RegExp(`^LIMIT_EXCEEDED: .* ${unit},`));
});

test('a keep that would multiply the clips is refused before it makes them', async () => {
  const again = { type: 'keep', ranges: many(10_000, () => ({ start: 0, end: '8:00:00' })) };
  expect(await refusal(() => edited(halfDay(), cuts, again))).toMatch(/^LIMIT_EXCEEDED: .* clips/);
});

test('a batch has a largest size', async () => {
  const batch = many(LIMITS.batch.most + 1, () => ({ type: 'trim', start: 1 }));
  expect(await refusal(() => new EditCatalogue().requests(batch))).toMatch(/^LIMIT_EXCEEDED: .* edits in a batch/);
});
