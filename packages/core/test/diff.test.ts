import { expect, test } from 'vitest';
import { compare } from '#core';
import { edit, edited, video } from './editing.js';

const source = video();
const changeOf = async (...edits) => compare(source, await edited(source, ...edits));

test.each([
  [{ type: 'cut', ranges: ['1..3'] }, ['time'], '2.0 s shorter (0:01 to 0:03 cut)'],
  [{ type: 'keep', ranges: ['0..10', '0..1'] }, ['time'], '1.0 s longer (0:10 to 0:11 added)'],
  [{ type: 'keep', ranges: ['8..', '..8'] }, ['time'], 'reordered (what now plays at 0:00 to 0:02 moved)'],
  [{ type: 'keep', ranges: ['..5', '5..'] }, [], 'unchanged'],
  [{ type: 'crop', aspect: '9:16' }, ['picture'], 'cropped to 9:16 (404x720)'],
  [{ type: 'grade', start: 2, end: 4, saturation: 0 }, ['picture'], 'black and white from 0:02 to 0:04'],
  [{ type: 'transcode', crf: 30 }, ['format'], 'encoded with CRF 30 (was CRF 20)'],
  [{ type: 'transcode', crf: 20 }, ['format'], 'encoded afresh where it is untouched'],
  [{ type: 'transcode', format: 'mp4' }, [], 'unchanged'],
])('%j', async (request, changed, summary) => {
  expect(await changeOf(request)).toMatchObject({ changed, summary });
});

test('what one direction removes, the other adds', async () => {
  const shorter = await edited(source, { type: 'cut', ranges: ['1..3'] });
  const material = [{ source: source.origin.sha256, sourceStart: 1, sourceEnd: 3 }];
  expect(compare(source, shorter)).toMatchObject({ removed: material, added: [], moved: [], altered: [] });
  expect(compare(shorter, source)).toMatchObject({ removed: [], added: material, moved: [], altered: [] });
});

test('spans are on the later timeline', async () => {
  const { altered } = await changeOf({ type: 'grade', start: 4, end: 6, gamma: 2 }, { type: 'trim', start: 3 });
  expect(altered).toEqual([{ start: 1, end: 3 }]);
});

test('two ways to one result do not differ', async () => {
  const trimmed = await edited(source, { type: 'trim', start: 2, end: 5 });
  const cut = await edited(source, { type: 'grade', end: 1, gamma: 2 }, { type: 'cut', ranges: ['..2', '5..'] });
  expect(compare(trimmed, cut).changed).toEqual([]);
});

test('the order of steps counts', async () => {
  const [bright, hard] = [
    { type: 'grade', brightness: 0.2 },
    { type: 'grade', contrast: 2 },
  ];
  const change = compare(await edited(source, bright, hard), await edited(source, hard, bright));
  expect(change).toMatchObject({ changed: ['picture'], summary: 'edited in another order' });
});

test('many cuts still make one short line', async () => {
  const ranges = Array.from({ length: 100 }, (_, index) => `${index * 3}f..${index * 3 + 1}f`);
  const { summary, removed } = await changeOf({ type: 'cut', ranges });
  expect([removed.length, summary]).toEqual([100, '3.3 s shorter (100 stretches between 0:00 and 0:09.93 cut)']);
});

test('an import is described', () => {
  const summary = 'talk.mp4: 10.0 s of 1280x720 video at 30 fps, with sound';
  expect(compare(null, source)).toMatchObject({ before: null, summary });
});

test.each([
  [{ type: 'blur', x: 0, y: 0, width: 32, height: 32, start: 2, end: 9.5 }, []],
  [{ type: 'volume', gainDb: -3, start: 9.3, end: 9.6 }, []],
  [{ type: 'cut', ranges: ['9.2..9.5'] }, []],
  [{ type: 'speed', factor: 2, start: 9.5 }, []],
  [{ type: 'keep', ranges: ['9.5..10', '..9.5', '10..'] }, [{ start: 0, end: 0.5 }]],
])('with an edge inside a transition, %j moves %j', async ({ type, ...params }, moved) => {
  const transition = { type: 'dissolve', duration: 1 };
  const other = video({ sha256: 'b'.repeat(64) });
  const { timeline: joined } = await edit(source, 'insert', { ref: 'other', transition }, { other });
  expect(compare(joined, await edited(joined, { type, ...params })).moved).toEqual(moved);
});
