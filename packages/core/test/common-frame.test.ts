import { expect, test } from 'vitest';
import { onCommonFrame } from '#core';
import { edited, still, video } from './editing.js';

const photo = still();
const carried = ({ matrix: [a, b, c, d, e, f] }, [x, y]) => [a * x + c * y + e + 0, b * x + d * y + f + 0];
const crop = { type: 'crop', x: 100, y: 50, width: 200, height: 100 };

test.each([
  [[crop], [20, 10], [401, 301]],
  [
    [crop, { type: 'resize', width: 100 }],
    [10, 5],
    [200.5, 150.5],
  ],
  [
    [crop, { type: 'rotate', degrees: 90 }],
    [90, 20],
    [301, 401],
  ],
  [[{ type: 'flip', direction: 'horizontal' }], [281, 60], [401, 301]],
  [[{ type: 'pad', left: 100, right: 100 }], [220, 60], [601, 301]],
])('after %j, the point at 120, 60 lies on %j', async (edits, point, [width, height]) => {
  const { a, b } = onCommonFrame(photo, await edited(photo, ...edits));
  expect(carried(a, [120, 60])).toEqual(carried(b, point));
  expect(b.frame).toEqual({ width, height });
});

test('two crops share a frame that just holds both', async () => {
  const { a, b } = onCommonFrame(await edited(photo, crop), await edited(photo, { ...crop, x: 0, y: 100 }));
  expect([a.frame, carried(a, [0, 0]), carried(b, [0, 0])]).toEqual([{ width: 300, height: 150 }, [100, 0], [0, 50]]);
});

test('two photos have no common frame', () => {
  expect(onCommonFrame(photo, video({ ...photo.origin, sha256: 'b'.repeat(64) }))).toBeUndefined();
});
