import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { distance, markedStill } from '../../../../fixtures/index.mjs';
import { step, stillRenderer } from '../support/stills.js';

const filters = new Map([
  ['acme.negate', { image: (image) => image.negate() }],
  ['acme.grey', { image: (image) => image.greyscale() }],
  ['acme.shrink', { image: (image) => image.resize(5, 5) }],
  ['acme.video', { video: () => [] }],
]);
const { render, pixels } = stillRenderer(filters);
const noise = (x, y) => [(x * x * 7 + y * 31) % 256, (x * y * 13) % 256, (y * y * 5 + x * 17) % 256];

const STEPS = {
  crop: ({ width, height }) => step('crop', { x: 3, y: 1, width: width - 5, height: height - 2 }),
  scale: ({ width, height }) => step('scale', { width: width + 7, height: height - 3 }),
  pad: ({ width, height }) =>
    step('pad', { x: 1, y: 2, width: width + 4, height: height + 3, background: '#204080ff' }),
  rotate: ({ width, height }) => step('rotate', { degrees: 90 }, { width: height, height: width }),
  flip: () => step('flip', { direction: 'vertical' }),
  grade: () => step('grade', { contrast: 1.2 }),
  negate: () => step('acme.negate', {}),
};

test('a chain equals its steps done one by one', { tags: ['slow'] }, async () => {
  const source = await markedStill({ paint: noise, prepare: (image) => image.withMetadata({ orientation: 7 }) });
  const chain = fc.array(fc.constantFrom(...Object.keys(STEPS)), { minLength: 3, maxLength: 4 });
  const examples = [
    ['crop', 'scale', 'pad'],
    ['pad', 'scale', 'crop'],
    ['scale', 'scale'],
    ['rotate', 'flip', 'rotate'],
  ];
  for (const names of [...examples, ...fc.sample(chain, { seed: 1, numRuns: 6 })]) {
    const steps = [];
    let [{ path }, size] = [await render(source), { width: 48, height: 64 }];
    for (const name of names) {
      steps.push(STEPS[name](size));
      size = steps.at(-1).geometry?.size ?? size;
      ({ path } = await render(path, steps.slice(-1)));
    }
    expect(distance((await pixels(source, steps)).data, (await pixels(path)).data), names.join()).toBe(0);
  }
});

test('equal content is drawn once', async () => {
  const steps = [step('flip', { direction: 'horizontal' })];
  const first = await render(await markedStill({ name: 'a.png' }), steps);
  expect(first.made).toBe(true);
  expect(await render(await markedStill({ name: 'b.png' }), steps)).toEqual({ ...first, made: false });
});

test.each(['jpeg', 'webp', 'avif', 'png', 'tiff'])('%s is kept as the format', async (format) => {
  const { path } = await render(await markedStill({ name: `a.${format}`, width: 16, height: 16 }), [], {});
  expect((await sharp(path).metadata()).format).toBe(format === 'avif' ? 'heif' : format);
});

test.each(['jpeg', 'png'])('maxBytes lowers the quality of %s to fit, down to a floor', async (format) => {
  const source = await markedStill({ paint: noise });
  const maxBytes = Math.round(0.7 * (await render(source, [], { format })).bytes);
  const { bytes } = await render(source, [], { format, maxBytes });
  expect(bytes).toBeLessThanOrEqual(maxBytes);
  expect(bytes).toBeGreaterThan(maxBytes / 2);
  await expect(render(source, [], { format, maxBytes: 100 })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
});

test('steps go on after a user’s step has made the picture grey', async () => {
  const border = step('pad', { x: 2, y: 0, width: 66, height: 48, background: '#ff0000ff' });
  const { rgb } = await pixels(await markedStill(), [step('acme.grey', {}), border]);
  expect([rgb(0, 0), new Set(rgb(9, 9)).size]).toEqual([[255, 0, 0], 1]);
});

test.each([
  ['acme.absent', 'MISSING_PLUGIN', 'acme.absent'],
  ['acme.video', 'UNSUPPORTED', 'acme.video'],
  ['acme.shrink', 'RENDER_FAILED', '5x5'],
])('the step %s fails with %s', async (type, code, named) => {
  const failure = { code, message: expect.stringContaining(named) };
  await expect(render(await markedStill(), [step(type, {})])).rejects.toMatchObject(failure);
});

test.each([
  ['an opaque photo', '#204080ff', noise],
  ['a half-clear border', '#20408080', noise],
  ['a half-clear photo', '#204080ff', (x, y) => [...noise(x, y), 4 * x]],
])('a crop, a border and a new size equal the same one by one, with %s', async (_, background, paint) => {
  const source = await markedStill({ paint });
  const steps = [
    step('crop', { x: 3, y: 1, width: 50, height: 41 }),
    step('pad', { x: 2, y: 7, width: 55, height: 55, background }),
    step('scale', { width: 31, height: 31 }),
    step('sharpen', { amount: 1 }),
  ];
  let path = source;
  for (const one of steps) ({ path } = await render(path, [one]));
  expect((await pixels(source, steps)).data).toEqual((await pixels(path)).data);
});

test.each([
  [64, 48, 0.7],
  [1, 5, 1],
  [2, 1, 5],
])('a %ix%i photo is sharpened by %d alike with and without an alpha channel', async (width, height, amount) => {
  const sharpened = async (paint) =>
    (await pixels(await markedStill({ width, height, paint }), [step('sharpen', { amount })])).data;
  const opaque = await sharpened((x, y) => [...noise(x + 3, y + 3), 255]);
  expect(await sharpened((x, y) => noise(x + 3, y + 3))).toEqual(opaque);
});
