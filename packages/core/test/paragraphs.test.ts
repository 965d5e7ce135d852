import { expect, test } from 'vitest';
import { paragraphsOf } from '#core';
import { video } from './editing.js';
import { history } from './rebasing.js';

/** A word every half second, each lasting 0.4 s. */
const said = (text, more = () => ({})) => ({
  type: 'transcript',
  words: text.split(' ').map((word, at) => ({ text: word, start: at / 2, end: at / 2 + 0.4, ...more(at) })),
});
const COUNT = said('one two three four five six');
const cut = (start, end) => ({ type: 'cut', ranges: [{ start, end }] });
const keep = (...ranges) => ({ type: 'keep', ranges: ranges.map(([start, end]) => ({ start, end })) });
const mute = (start, end) => ({ type: 'volume', mute: true, start, end });

async function after(...edits) {
  const log = history(video());
  return log.timelineOf(await log.chainOf(...edits));
}
const read = (timeline) =>
  paragraphsOf(timeline).map(({ words }) => words.map(({ text, cut }) => (cut ? `~${text}` : text)).join(' '));

test.each([
  ['a cut', [cut(0.5, 1.5)], 'one ~two ~three four five six'],
  ['cuts at both ends', [keep([1, 2])], '~one ~two three four ~five ~six'],
  ['a cut through two words', [cut(0.3, 1.1)], 'one ~two three four five six'],
  ['a repeat', [keep([1, 1.5], [0, 3])], 'three one two three four five six'],
  ['a mute', [mute(0.5, 0.9)], 'one three four five six'],
  ['a muted word that is then cut', [mute(0.5, 0.9), cut(0.5, 1.5)], 'one ~three four five six'],
  ['a mute across a cut', [cut(1, 1.5), mute(0.5, 1.4)], 'one five six'],
  [
    'a muted copy, cut with its original',
    [keep([0, 3], [0.5, 1]), mute(3, 3.5), keep([1, 3])],
    '~one three four five six',
  ],
])('%s', async (_, edits, expected) => {
  expect(read(await after(COUNT, ...edits))).toEqual([expected]);
});

test('a cut word lies where it would play, at any speed', async () => {
  const [{ words }] = paragraphsOf(await after(COUNT, cut(1, 2), { type: 'speed', factor: 2 }));
  expect(words.slice(2, 5)).toEqual([
    { text: 'three', start: 0.5, end: 0.5, cut: true },
    { text: 'four', start: 0.5, end: 0.5, cut: true },
    { text: 'five', start: 0.5, end: 0.7 },
  ]);
});

test('purged words are left out, whether they play or are cut', async () => {
  const timeline = await after(COUNT, cut(0.5, 1.5));
  const words = timeline.words.map((set) => ({ ...set, cues: set.cues.map((cue) => ({ ...cue, text: '' })) }));
  expect(read({ ...timeline, words })).toEqual([]);
});

test('another speaker or a pause starts a paragraph', async () => {
  const turns = said('a b c d', (at) => ({ speaker: at ? 'B' : 'A', ...(at === 3 && { start: 5, end: 5.4 }) }));
  const timeline = await after(turns);
  expect(read(timeline)).toEqual(['a', 'b c', 'd']);
  expect(paragraphsOf(timeline).map(({ speaker }) => speaker)).toEqual(['A', 'B', 'B']);
});

test('speech without pauses or punctuation still has paragraphs', async () => {
  const endless = said(Array(250).fill('on').join(' '), (at) => ({ start: at / 30, end: (at + 1) / 30 }));
  expect(paragraphsOf(await after(endless)).map(({ words }) => words.length)).toEqual([120, 120, 10]);
});

test('Japanese words have no space between them', async () => {
  const [{ words }] = paragraphsOf(await after(said('今日 は fine')));
  expect(words.map(({ unspaced }) => unspaced)).toEqual([undefined, true, undefined]);
});
