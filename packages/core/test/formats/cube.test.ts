import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CutlogError, parseCube } from '#core';

const CORNERS = ['0 0 0', '1 0 0', '0 1 0', '1 1 0', '0 0 1', '1 0 1', '0 1 1', '1 1 1'];
const IDENTITY = ['LUT_3D_SIZE 2', ...CORNERS];

test.each([
  ['CRLF and a title', ['TITLE "Warm #2"', ...IDENTITY, ''].join('\r\n')],
  ['a byte order mark and bare CR', `\uFEFF${IDENTITY.join('\r')}`],
  ['comments, blank lines and tabs', ['# by hand', '', 'lut_3d_size\t2 # small', ...CORNERS].join('\n')],
  ['exponents', IDENTITY.join('\n').replace('1 1 1', '1e0 +1. .1E1')],
])('a file with %s reads like a clean one', (_, text) => {
  expect(parseCube(text)).toEqual(parseCube(IDENTITY.join('\n')));
});

test('a shaper comes first, and each table has its own range', () => {
  const header = ['LUT_1D_SIZE 2', 'LUT_1D_INPUT_RANGE -1 3', 'LUT_3D_SIZE 2', 'LUT_3D_INPUT_RANGE 0 2'];
  const { curves, lattice } = parseCube([...header, '0 0 0', '2 2 2', ...CORNERS].join('\n'));
  expect(curves).toEqual({ size: 2, min: [-1, -1, -1], max: [3, 3, 3], values: Float32Array.of(0, 0, 0, 2, 2, 2) });
  expect(lattice).toMatchObject({ size: 2, min: [0, 0, 0], max: [2, 2, 2] });
});

test('a domain is read for each channel', () => {
  expect(parseCube(['DOMAIN_MAX 1 2 4', ...IDENTITY].join('\n')).lattice.max).toEqual([1, 2, 4]);
});

test.each([
  [IDENTITY.slice(0, -1), 'line 8: the stated size needs 8 rows, received 7'],
  [[...IDENTITY, '1 1 1', '1 1 1'], 'line 10: the stated size needs 8 rows, received 10'],
  [IDENTITY.with(2, '1,0 0 0'), 'line 3: expected a keyword or 3 numbers, received "1,0 0 0"'],
  [IDENTITY.with(0, 'LUT_3D_SIZE 9999'), 'line 1: LUT_3D_SIZE must be a whole number from 2 to 129'],
  [['DOMAIN_MIN 1 1 1', ...IDENTITY], 'line 1: the input range must end above where it starts'],
  [['LUT_IN_VIDEO_RANGE', ...IDENTITY], 'line 1: "LUT_IN_VIDEO_RANGE" is not supported'],
  [['LUT_3D_SIZE 2', ...IDENTITY], 'line 2: LUT_3D_SIZE is given twice'],
  [CORNERS, 'line 1: expected LUT_3D_SIZE or LUT_1D_SIZE'],
])('a fault is named with its line: %#', (lines, message) => {
  expect(() => parseCube(lines.join('\n'), 'look.cube')).toThrow(`look.cube, ${message}`);
});

test('any text gives a table of finite numbers or a CutlogError', () => {
  const line = fc.oneof(
    fc.constantFrom('LUT_1D_SIZE 2', 'DOMAIN_MIN 0 0', '1e99 0 0', '', '#', ...CORNERS),
    fc.string(),
  );
  const sound = (lines) => {
    try {
      const { curves, lattice } = parseCube(lines.join('\n'));
      return (curves ?? lattice).values.every(Number.isFinite);
    } catch (error) {
      return error instanceof CutlogError;
    }
  };
  const samples = fc.sample(fc.array(line, { maxLength: 5 }), { seed: 1, numRuns: 500 });
  expect(samples.filter((lines) => !sound(lines))).toEqual([]);
});
