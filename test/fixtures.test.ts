import { expect, test } from 'vitest';
import {
  distance,
  ffmpeg,
  framePixels,
  framesShown,
  markedStill,
  markedVideo,
  pixelsOf,
  quartersShown,
  soundHeard,
  tempPath,
  worstSyncMs,
} from '../fixtures/index.mjs';

test('read-back finds missing frames and late sound', async () => {
  const source = await markedVideo({ frames: 45, rate: '30000/1001' });
  const damaged = tempPath('damaged.mp4');
  const cut = "select='not(between(n,20,24))',setpts=N/FRAME_RATE/TB";
  await ffmpeg(['-i', source, '-vf', cut, '-af', 'adelay=30:all=1', '-frames:v', 25, '-preset', 'ultrafast', damaged]);

  expect(await framesShown({ path: damaged })).toEqual([
    [0, 20],
    [25, 30],
  ]);
  expect(await worstSyncMs(source, source)).toBe(0);
  expect(await worstSyncMs(damaged, source)).toBeGreaterThanOrEqual(29.5);
  expect(await soundHeard(damaged, source, [0.5])).toEqual([0.47]);
});

test('colours read back as they were made', async () => {
  const frame = await framePixels(await markedVideo({ frames: 2, sound: false, background: '0xc86432' }), 1);
  expect(distance(frame.rgb(64, 40), [200, 100, 50])).toBeLessThanOrEqual(3);
  expect(quartersShown(await pixelsOf(await markedStill()))).toEqual([
    'topLeft',
    'topRight',
    'bottomLeft',
    'bottomRight',
  ]);
});
