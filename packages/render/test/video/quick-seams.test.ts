import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ffmpeg, framesShown, markedVideo } from '../../../../fixtures/index.mjs';
import { edit, keep, step, testRenderer } from '../support/renderer.js';

const SHORT = { frames: 40, gop: 10, sound: false };
const runs = [
  [15, 40],
  [3, 20],
];

async function cutFrom(options) {
  const renderer = testRenderer();
  const { timeline } = await renderer.open(await markedVideo({ ...SHORT, ...options }));
  const drawn = step('crop', { x: 0, y: 0, ...timeline.canvas }, { start: 17, end: 19 });
  return renderer.render(edit(timeline, keep(...runs), drawn));
}

/** x264 writes its settings into each chunk. */
const mbtreeIn = ({ path }) => readFileSync(path, 'latin1').match(/(?<=mbtree=)\d/g);

test('seams in dense footage skip the look-ahead, and decode beside chunks that do not', async () => {
  const rendered = await cutFrom({ filter: 'noise=c0s=12:c0f=t', args: ['-crf', 12] });
  expect(mbtreeIn(rendered)).toEqual(['0', '1', '0']);
  expect(await framesShown(rendered)).toEqual(runs);
  expect(String((await ffmpeg(['-xerror', '-i', rendered.path, '-f', 'null', '-'])).stderr)).toBe('');
});

test('seams in footage of a low bit rate look ahead', { tags: ['slow'] }, async () => {
  const rendered = await cutFrom({ args: ['-crf', 45, '-s', '640x360'] });
  expect(new Set(mbtreeIn(rendered))).toEqual(new Set(['1']));
});
