import { expect, test } from 'vitest';
import { align, blame, clipsOf, compare, counterpart, locate } from '#core';
import { edit, edited, played, video } from './editing.js';
import { history } from './rebasing.js';

const source = video();
const keep = (...ranges) => ({ type: 'keep', ranges });
const seconds = (ranges) => ranges.map(({ start, end }) => `${start / 30}..${end / 30}`);
const coldOpen = await edited(source, keep('5..6', '0..10'));

test.each([
  [['5..6', '0..10'], ['0..1']],
  [['0..1', '0..10'], ['0..1']],
  [['9..10', '0..10'], ['0..1']],
  [['0..10', '9..10'], ['10..11']],
  [['5..6', '0..5', '5..6', '6..10'], ['0..1']],
  [
    ['8..9', '2..3', '0..10', '2..3'],
    ['0..2', '12..13'],
  ],
  [['0..2', '7..8', '2..10'], ['2..3']],
])('keep %j adds %j and moves nothing, and the way back removes just that', async (ranges, added) => {
  const repeated = await edited(source, keep(...ranges));
  const [there, back] = [align(source, repeated), align(repeated, source)];
  expect([seconds(there.added), there.removed, there.moved]).toEqual([added, [], []]);
  expect([seconds(back.removed), back.added, back.moved]).toEqual([added, [], []]);
});

test('the effect and the blame of a cold open lie on the copy at the front', async () => {
  expect(compare(source, coldOpen).summary).toBe('1.0 s longer (0:00 to 0:01 added)');
  const editsAt = (second) => blame(coldOpen, second * 30, ['import'])[0].by.length;
  expect([0.5, 6.5].map(editsAt)).toEqual([2, 1]);
});

test('a whole inserted clip can be the cold open', async () => {
  const other = video({ sha256: 'b'.repeat(64), length: 30 });
  const { timeline: joined } = await edit(source, 'insert', { ref: 'other', at: 5 }, { other });
  const { added, moved } = align(joined, await edited(joined, keep('5..6', '0..11')));
  expect([seconds(added), moved]).toEqual([['0..1'], []]);
});

test('the repeat stays the added one through later edits and repeats', async () => {
  const later = await edited(coldOpen, { type: 'cut', ranges: ['2..3'] }, keep('5..7', '0..10'));
  const { added, removed, moved } = align(source, later);
  expect([seconds(added), seconds(removed), moved]).toEqual([['0..3'], ['1..2'], []]);
  expect(seconds(align(coldOpen, later).added)).toEqual(['0..2']);
  const withoutOriginal = await edited(coldOpen, { type: 'cut', ranges: ['6..7'] });
  expect(seconds(align(coldOpen, withoutOriginal).removed)).toEqual(['6..7']);
});

test('the ends of a range given asOf lie on the material that stayed in place', async () => {
  const trimmed = (ends) => edited(source, keep('5..6', '0..10'), { type: 'trim', ...ends, asOf: 'source' });
  expect(clipsOf(await trimmed({ start: 2, end: 6 })).at(-1)).toMatchObject({ end: 4, sourceEnd: 6 });
  expect(played(await trimmed({ start: 5, end: 8 })).flat()).toEqual([5, 6, 6, 8]);
  expect(locate(source, 165, coldOpen).times).toEqual([0.5, 6.5]);
});

const files = { 'b.mp4': video({ sha256: 'b'.repeat(64), name: 'b.mp4', length: 90 }).origin };
const [body, box] = [
  { start: 5.5, end: 7.5 },
  { x: 100, y: 50, width: 200, height: 60 },
];
test.each([
  { type: 'cut', ranges: [body] },
  { type: 'trim', start: 6.5 },
  { type: 'speed', start: 6.2, end: 6.8, factor: 2 },
  { type: 'reverse', ...body },
  { type: 'freeze', at: 6.5, duration: 1 },
  { type: 'insert', source: 'b.mp4', at: 6.5 },
  { type: 'blur', ...box, start: 6.2, end: 6.8 },
  {
    type: 'blur',
    ...box,
    ...body,
    keyframes: [
      { at: 6.2, x: 100 },
      { at: 6.8, x: 300 },
    ],
  },
  { type: 'zoom', start: 6.2, end: 6.8, to: { scale: 2 } },
  { type: 'cutaway', source: 'b.mp4', start: 6.2, end: 6.8 },
  { type: 'overlay', source: 'b.mp4', start: 6.2, end: 6.8 },
  { type: 'addSound', source: 'b.mp4', at: 6.2 },
])('a $type behind a cold open stays there when that is amended, either way', async (request) => {
  const log = history(source, { files });
  const openings = [keep('5..6', '0..10'), keep('2..3', '0..10')];
  for (const [old, { ranges }] of [openings, openings.toReversed()]) {
    const amended = await log.amend(await log.chainOf(old, request), 1, { ranges });
    const direct = await log.chainOf(keep(...ranges), request);
    // The new cold open is a repeat made since, which an edit of its material reaches too.
    const bodyOf = (chain) => log.add(chain, { type: 'trim', start: 4, asOf: 'source' }).then(log.timelineOf);
    expect(compare(await bodyOf(direct), await bodyOf(amended)).summary).toBe('unchanged');
  }
});

test.each([
  ['the body', '5..8', '4..7'],
  ['the repeat', '0..0.5', '10..10.5'],
])('a cut in %s stays there when a cold open is amended into an ending, and back', async (_, early, late) => {
  const log = history(source);
  const cut = (range) => ({ type: 'cut', ranges: [range] });
  const versions = [
    [keep('5..6', '0..10'), cut(early)],
    [keep('0..10', '5..6'), cut(late)],
  ];
  for (const [old, wanted] of [versions, versions.toReversed()]) {
    const amended = await log.amend(await log.chainOf(...old), 1, { ranges: wanted[0].ranges });
    expect(played(log.timelineOf(amended))).toEqual(played(log.timelineOf(await log.chainOf(...wanted))));
  }
});

test('both copies lead to the same material, and it leads back to the one in place', () => {
  const { links } = align(source, coldOpen);
  expect([10, 190].map((tick) => counterpart(links, 'b', tick))).toEqual([160, 160]);
  expect(counterpart(links, 'a', 160)).toBe(190);
  const back = align(coldOpen, source).links;
  expect([counterpart(back, 'a', 10), counterpart(back, 'b', 160)]).toEqual([160, 190]);
});

test('reversed material leads to the same frames', async () => {
  const { links } = align(source, await edited(source, { type: 'reverse', start: 2, end: 4 }));
  expect([59, 60, 119, 120].map((tick) => counterpart(links, 'b', tick))).toEqual([59, 119, 60, 120]);
});

test('whatever is repeated, reordered or reversed, each frame that both sides have leads to itself', async () => {
  const reverse = (start, end) => ({ type: 'reverse', start, end });
  const chains = [
    [],
    [keep('5..6', '0..10')],
    [keep('0..10', '0..10')],
    [keep('8..10', '4..8', '2..7')],
    [reverse(3, 7)],
    [keep('4..6', '0..10'), reverse(0, 1)],
    [keep('4..6', '0..10'), { type: 'cut', ranges: ['5..9'] }],
  ];
  const timelines = await Promise.all(chains.map((edits) => edited(source, ...edits)));
  const framesOf = ({ clips }) =>
    clips.flatMap(({ hidden, length, from: [first], media }) =>
      Array.from({ length: hidden ? 0 : length }, (_, tick) => (media.reversed ? 299 - first - tick : first + tick)),
    );
  for (const [a, b] of timelines.flatMap((one) => timelines.map((other) => [one, other]))) {
    const [{ links }, frames] = [align(a, b), { a: framesOf(a), b: framesOf(b) }];
    for (const [here, there] of ['ab', 'ba']) {
      const leadsAstray = (frame, tick) =>
        frames[there].includes(frame) && frames[there][counterpart(links, here, tick)] !== frame;
      expect(frames[here].filter(leadsAstray)).toEqual([]);
    }
  }
});

test('the first to play keeps the take, by which stored ops name it', () => {
  expect(coldOpen.clips.map(({ take }) => take.includes('/'))).toEqual([false, false, true, false]);
});
