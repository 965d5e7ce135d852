import { type Size, screens, type TimedText } from '#core';
import { box, words } from '../mp4/boxes.js';
import type { Track } from '../mp4/header.js';

const MILLISECONDS = 1000;
const LONGEST_TEXT = 0xffff;
const FONT = 'Sans-Serif';

/** 3GPP timed text: white, centred at the bottom, on nothing. */
function describe({ width, height }: Size): Buffer {
  const [centred, bottom, fontId] = [1, 0xff, 1];
  const points = Math.min(255, Math.max(12, Math.round(height / 20)));
  const entry = box(
    'tx3g',
    [0, 1, 0],
    Buffer.from([centred, bottom]),
    [0, 0, (height << 16) | width],
    [0, (fontId << 16) | points, 0xffffffff],
    box('ftab', Buffer.from([0, 1, 0, fontId, FONT.length]), FONT),
  );
  return Buffer.concat([words([0, 1]), entry]);
}

function sampleOf(text: string): Buffer {
  const sample = Buffer.alloc(2 + Math.min(LONGEST_TEXT, Buffer.byteLength(text)));
  const length = sample.write(text, 2);
  sample.writeUInt16BE(length);
  return sample.subarray(0, 2 + length);
}

/**
 * Captions as a track of MP4 or MOV. It shows one text at a time, so those that overlap are stacked and gaps are
 * empty texts. ffmpeg's own encoder would take braces and backslashes for styles.
 */
export function captionTrack(captions: readonly TimedText[], size: Size): Track {
  const at = (seconds: number) => Math.round(seconds * MILLISECONDS);
  const cues = captions.map(({ text, start, end }) => ({ text, start: at(start), end: at(end) }));
  const shown = screens(cues).flatMap(({ text, start, end }, index, all) => {
    const gap = start - (all[index - 1]?.end ?? 0);
    return [...(gap > 0 ? [{ text: '', duration: gap }] : []), { text, duration: end - start }];
  });
  const samples = shown.map(({ text }) => sampleOf(text));
  return {
    kind: 'captions',
    size,
    timeScale: MILLISECONDS,
    description: describe(size),
    sizes: samples.map(({ length }) => length),
    durations: shown.map(({ duration }) => duration),
    delays: [],
    keys: undefined,
    start: 0,
    length: undefined,
    contentOf: (sample) => samples.slice(sample, sample + 1),
  };
}
