import { CutlogError } from '../errors.js';
import { UseMap } from '../mapping/use-map.js';
import { ClipIndex } from '../timeline/clip-index.js';
import type { Box } from '../timeline/media.js';
import type { Matrix, Range } from '../timeline/ops.js';
import type { Clip, Timeline } from '../timeline/timeline.js';

/** `reframings` gives this very object where no step that moves pixels has changed. */
export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export const isIdentity = (matrix: Matrix) => matrix.every((value, index) => value === IDENTITY[index]);

function after([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix {
  return [g * a + i * b, h * a + j * b, g * c + i * d, h * c + j * d, g * e + i * f + k, h * e + j * f + l];
}

function inverse([a, b, c, d, e, f]: Matrix): Matrix {
  const area = a * d - b * c;
  return [d / area, -b / area, -c / area, a / area, (c * f - d * e) / area, (b * e - a * f) / area];
}

export function rebaseConflict(message: string): CutlogError {
  return new CutlogError('CONFLICT', message, { hint: 'Make the edit again on the picture as it now is' });
}

const geometriesOf = ({ picture }: Clip) => picture.flatMap(({ step }) => step.geometry ?? []);

/** Whether each step that moves the clip's pixels says where to. */
export const isTraceable = (clip: Clip) => geometriesOf(clip).every(({ matrix }) => matrix);

/** Where each point of a clip's source ends up in the frame. */
function matrixOf(clip: Clip): Matrix {
  return geometriesOf(clip).reduce((soFar: Matrix, { matrix }) => {
    if (matrix) return after(soFar, matrix);
    throw rebaseConflict('an earlier edit moves pixels without saying where to');
  }, IDENTITY);
}

/** The ways in which the frame of one timeline lies on that of another, for the material that plays in a range. */
export function reframings(before: Timeline, range: Range | undefined, now: Timeline): Matrix[] {
  const [clipIndex, map] = [ClipIndex.of(before.clips), new UseMap(before, now)];
  const pairs = clipIndex
    .within(range ? clipIndex.spanOf(range) : clipIndex.whole)
    .flatMap((clip) => map.find(clip).map(({ clip: same }) => [clip, same] as const));
  // Removed material decides only where none plays, so that it has the right look if it comes back.
  const shown = pairs.filter(([clip, same]) => !clip.hidden && !same.hidden);
  const found = new Map<string, Matrix>();
  for (const [clip, same] of shown.length > 0 ? shown : pairs) {
    const [then, since] = [JSON.stringify(geometriesOf(clip)), JSON.stringify(geometriesOf(same))];
    if (found.has(then + since)) continue;
    found.set(then + since, then === since ? IDENTITY : after(inverse(matrixOf(clip)), matrixOf(same)));
  }
  return found.size > 0 ? [...found.values()] : [IDENTITY];
}

/** Unrounded. A point is a box with no size. */
export function carryBox({ x, y, width, height }: Box, [a, b, c, d, e, f]: Matrix): Box {
  const [across, down] = [a * width + c * height, b * width + d * height];
  return {
    x: a * x + c * y + e + Math.min(0, across),
    y: b * x + d * y + f + Math.min(0, down),
    width: Math.abs(across),
    height: Math.abs(down),
  };
}

export function scaleOf([a, b, c, d]: Matrix): number {
  return Math.sqrt(Math.abs(a * d - b * c));
}
