import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markedStill } from '../../../../fixtures/index.mjs';
import { contentOf as contentOfRaster, findStillContent } from '../../src/still/content.js';
import { edit, step as stepOp } from '../support/renderer.js';
import { stillRenderer } from '../support/stills.js';

const { work, probe } = stillRenderer();
const BOX = { x: 7, y: 5, width: 20, height: 11 };
const inside = (x, y) => x >= 7 && x < 27 && y >= 5 && y < 16;

async function contentOf(paint, threshold = 10, ...ops) {
  const { media } = await probe(await markedStill({ paint }));
  return work((context) => findStillContent(edit(null, { op: 'start', media }, ...ops), threshold, context));
}

test.each([
  ['white', (x, y) => (inside(x, y) ? [255, 255, 200] : [255, 255, 255])],
  ['slightly uneven', (x, y) => (inside(x, y) ? [0, 0, 0] : [100, 100 + (x % 11), 100])],
  ['transparent, whatever colours it hides', (x, y) => (inside(x, y) ? [0, 0, 0, 255] : [4 * x, 5 * y, 0, 0])],
])('finds what is inside a border that is %s', async (_, paint) => {
  expect(await contentOf(paint)).toEqual(BOX);
});

test('single pixels count, up to the far edges', async () => {
  const paint = (x, y) => (['63,3', '9,47'].includes(`${x},${y}`) ? [0, 0, 0] : [255, 255, 255]);
  expect(await contentOf(paint)).toEqual({ x: 9, y: 3, width: 55, height: 45 });
});

test('the threshold decides what is plain', async () => {
  const faint = (x, y) => (inside(x, y) ? [245, 245, 245] : [255, 255, 255]);
  expect([await contentOf(faint, 10), await contentOf(faint, 9)]).toEqual([null, BOX]);
});

test('measures the still as it has been edited', async () => {
  const paint = (x, y) => (inside(x, y) ? [0, 0, 0] : [255, 255, 255]);
  expect(await contentOf(paint, 10, stepOp('flip', { direction: 'horizontal' }))).toEqual({ ...BOX, x: 37 });
});

test('finds exactly the box around scattered dots, among fainter ones', () => {
  const [width, height] = [120, 6];
  const dots = fc.array(fc.record({ x: fc.integer({ min: 1, max: width - 1 }), y: fc.nat(height - 1) }));
  const isRight = (faint, dark) => {
    const data = Buffer.alloc(width * height * 3, 255);
    for (const { x, y } of faint) data[(y * width + x) * 3] = 250;
    for (const { x, y } of dark) data[(y * width + x) * 3 + 2] = 0;
    const [xs, ys] = [dark.map(({ x }) => x), dark.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const box = { x, y, width: Math.max(...xs) + 1 - x, height: Math.max(...ys) + 1 - y };
    expect(contentOfRaster({ data, width, height, channels: 3 }, 10)).toEqual(dark.length > 0 ? box : null);
  };
  fc.assert(fc.property(dots, dots, isRight), { seed: 1, numRuns: 500 });
});
