import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ffmpeg, tempPath } from '../../../../fixtures/index.mjs';
import { testRenderer } from '../support/renderer.js';

const { open } = testRenderer();

/** A clip that states Dolby Vision in place of its pixels' shape. `base` numbers the picture under it. */
async function dolbyVision(profile, base) {
  const path = tempPath('dolby.mp4');
  await ffmpeg(['-f', 'lavfi', '-i', 'testsrc2=s=64x48:r=25:d=0.2', path]);
  const bytes = readFileSync(path);
  bytes.set([...Buffer.from('dvvC'), 1, 0, profile << 1, 0x25, base << 4, 0, 0, 0], bytes.lastIndexOf('pasp'));
  writeFileSync(path, bytes);
  return path;
}

test.each([
  [8, 4, []],
  [5, 0, [expect.stringContaining('The colours will be wrong')]],
])('an import warns of Dolby Vision in profile %i', async (profile, base, more) => {
  const { warnings } = await open(await dolbyVision(profile, base));
  expect(warnings).toEqual(['Left out: the Dolby Vision metadata', ...more]);
});
