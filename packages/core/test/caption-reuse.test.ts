import fc from 'fast-check';
import { expect, test } from 'vitest';
import { finished, subtitlesOf } from '#core';
import { video } from './editing.js';
import { history } from './rebasing.js';

const log = history(video());
const TALK = 'Most people, I think, make the same mistake in the first week. They never ask why.'.split(' ');
const timed = (count, pace, length) =>
  Array.from({ length: count }, (_, at) => ({
    text: TALK[at % TALK.length],
    start: Number((at * pace).toFixed(3)),
    end: Number((at * pace + length).toFixed(3)),
  }));
const cut = (start, end) => ({ type: 'cut', ranges: [{ start: `${start}f`, end: `${end}f` }] });
const timelineAfter = async (...edits) => log.timelineOf(await log.chainOf(...edits));

test.each(['subtitles', 'bold', 'karaoke'])(
  'a cut leaves the later clips of %s captions the very same',
  async (preset) => {
    const chain = await log.chainOf({ type: 'transcript', words: timed(48, 0.2, 0.15) }, { type: 'captions', preset });
    const before = finished(log.timelineOf(chain)).clips;
    const after = finished(log.timelineOf(await log.add(chain, cut(4, 11)))).clips;
    const late = (clips) => clips.filter(({ from, picture }) => picture.length > 0 && from[0] / from[1] > 120);
    expect(late(after).length).toBeGreaterThan(2);
    expect(late(after).filter((clip) => !before.includes(clip))).toEqual([]);
  },
);

test('a pause right at a limit divides captions alike wherever a cut moves it', async () => {
  const words = timed(18, 0.45, 0.2).map((word, at) => ({
    ...word,
    text: `w${at}`,
    start: word.start + 1,
    end: word.end + 1,
  }));
  const start = [
    { type: 'transcript', words },
    { type: 'captions', preset: 'bold' },
  ];
  const textsAfter = async (...edits) => subtitlesOf(await timelineAfter(...start, ...edits)).map(({ text }) => text);
  for (const frames of [1, 2, 7, 13]) expect(await textsAfter(cut(0, frames))).toEqual(await textsAfter());
});

test('captions are the same whatever was laid out before', { tags: ['slow'] }, async () => {
  const range = fc.tuple(fc.nat(150), fc.integer({ min: 1, max: 25 }));
  const edit = fc.tuple(range, fc.nat(6)).map(([[from, length], kind]) => {
    const [start, end] = [`${from}f`, `${from + length}f`];
    return [
      cut(from, from + length),
      cut(from, from + 1),
      { type: 'speed', factor: 1.5, start, end },
      { type: 'text', text: 'A title', gravity: 'bottom', start, end },
      { type: 'volume', gainDb: -3, start, end },
      { type: 'freeze', at: start, duration: `${length}f` },
      { type: 'keep', ranges: [{ start }, { end }] },
    ][kind];
  });
  const word = fc.record({
    gap: fc.constantFrom(-0.1, 0, 0.01, 0.25, 0.7),
    speaker: fc.constantFrom('Host', 'Host', 'Host', 'Guest'),
  });
  const [speech, preset] = [
    fc.array(word, { minLength: 8, maxLength: 20 }),
    fc.constantFrom('subtitles', 'bold', 'karaoke'),
  ];
  const property = fc.asyncProperty(
    speech,
    preset,
    fc.array(edit, { minLength: 1, maxLength: 4 }),
    async (said, preset, edits) => {
      let clock = 0;
      const words = said.map(({ gap, speaker }, at) => {
        clock += 0.2 + gap;
        return { text: TALK[at % TALK.length], speaker, start: clock, end: clock + 0.2 };
      });
      let chain = await log.chainOf({ type: 'transcript', words }, { type: 'captions', preset });
      for (const next of edits) {
        chain = await log.add(chain, next);
        const timeline = log.timelineOf(chain);
        expect(finished(timeline).clips).toEqual(finished(structuredClone(timeline)).clips);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
