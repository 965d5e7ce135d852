import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { distance, framePixels, framesShown, markedVideo, tempFolder } from '../../../fixtures/index.mjs';
import { opened } from './support/projects.js';

const FONT = new URL('../../render/fonts/Inter-SemiBold.ttf', import.meta.url);
const SWAP_RED_AND_BLUE = 'LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n';
const AWKWARD = `-take 1: it's "100%d" [é,日本];a=b\\ #?*`;

test('any name serves for a source, a LUT, captions, a font, the project and an output', async () => {
  const folder = tempFolder();
  const named = (end) => join(folder, AWKWARD + 'x'.repeat(250 - Buffer.byteLength(AWKWARD + end)) + end);
  await markedVideo({ path: named('.MP4'), frames: 10, background: '0xc86432' });
  writeFileSync(named('.cube'), SWAP_RED_AND_BLUE);
  writeFileSync(named('.srt'), '00:00:00,000 --> 00:00:01,000\nHi\n');
  copyFileSync(FONT, named('.ttf'));

  const project = await opened(named('.cutlog'));
  await project.branch('main').apply([
    { type: 'import', source: named('.MP4') },
    { type: 'cut', ranges: [{ start: '3f', end: '5f' }] },
    { type: 'grade', lut: named('.cube') },
    { type: 'captions', source: named('.srt'), font: named('.ttf') },
    { type: 'transcode', keepMetadata: true },
  ]);
  for (const end of ['.MKV', '.vtt', '.otio']) await project.export('main', named(end));

  expect(await framesShown(named('.MKV'))).toEqual([
    [0, 3],
    [5, 10],
  ]);
  expect(distance((await framePixels(named('.MKV'))).rgb(8, 30), [50, 100, 200])).toBeLessThan(8);
  expect(readdirSync(folder)).toHaveLength(8);
});
