import type { Size } from '../timeline/media.js';
import type { Matrix } from '../timeline/ops.js';
import type { Timeline } from '../timeline/timeline.js';
import { carryBox, IDENTITY, isTraceable, reframings } from './frames.js';

/** Where a picture lies on a frame that it shares with another. `matrix` carries its pixels to those of the frame. */
export interface Placement {
  frame: Size;
  matrix: Matrix;
}

/**
 * Lays two stills of one source over each other, in the smallest frame that holds both. The second stays upright.
 * Undefined if they are of two sources, or if an edit has moved pixels without saying where to.
 */
export function onCommonFrame(first: Timeline, second: Timeline): Record<'a' | 'b', Placement> | undefined {
  if (!first.canvas || !second.canvas || first.origin.sha256 !== second.origin.sha256) return undefined;
  if (![...first.clips, ...second.clips].every(isTraceable)) return undefined;
  const [onSecond = IDENTITY] = reframings(first, undefined, second);
  const box = carryBox({ x: 0, y: 0, ...first.canvas }, onSecond);
  const [left, top] = [Math.min(0, box.x), Math.min(0, box.y)];
  const frame = {
    width: Math.max(second.canvas.width, box.x + box.width) - left,
    height: Math.max(second.canvas.height, box.y + box.height) - top,
  };
  const placed = ([a, b, c, d, e, f]: Matrix): Placement => ({ frame, matrix: [a, b, c, d, e - left, f - top] });
  return { a: placed(onSecond), b: placed(IDENTITY) };
}
