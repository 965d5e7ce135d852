import type { Box, Size } from '../timeline/media.js';
import type { Matrix } from '../timeline/ops.js';
import { carryBox, noAnswer, scaleOf } from './frames.js';

export type PixelRole = 'x' | 'y' | 'width' | 'height' | 'across' | 'down';

/** The params of one object that are measured in the frame. */
export type Measures = { name: string; role: PixelRole; value: number }[];

export interface Frames {
  before: Size;
  now: Size;
  warn(message: string): void;
}

/** Keeps float noise from adding a pixel. */
const SLACK = 1e-6;
const OUTSIDE = 'the part of the picture that it was meant for is no longer in the frame';

/** Rounded outward, so that a blur still covers all that it did. */
function inFrame({ x, y, width, height }: Box, { now, warn }: Frames): Box {
  const [left, top] = [Math.floor(x + SLACK), Math.floor(y + SLACK)];
  const [right, bottom] = [Math.ceil(x + width - SLACK), Math.ceil(y + height - SLACK)];
  const corner = { x: Math.max(0, left), y: Math.max(0, top) };
  const box = {
    ...corner,
    width: Math.min(now.width, right) - corner.x,
    height: Math.min(now.height, bottom) - corner.y,
  };
  if (box.width <= 0 || box.height <= 0) throw noAnswer(OUTSIDE);
  if (box.width < right - left || box.height < bottom - top)
    warn('Part of its box is no longer in the frame, and was left out');
  return box;
}

/** The same params for the same part of the picture, in a frame that lies otherwise on it. */
export function carryMeasures(measures: Measures, matrix: Matrix, frames: Frames): Record<string, number> {
  const named = (role: PixelRole) => measures.find((measure) => measure.role === role && measure.name === role)?.value;
  const [x, y, width, height] = [named('x'), named('y'), named('width'), named('height')];
  if (x !== undefined && y !== undefined && width !== undefined && height !== undefined) {
    return { ...inFrame(carryBox({ x, y, width, height }, matrix), frames) };
  }

  const { before, now } = frames;
  const given = (role: PixelRole) => measures.find((measure) => measure.role === role)?.value;
  const from = {
    x: given('x') ?? (given('across') ?? 0.5) * before.width,
    y: given('y') ?? (given('down') ?? 0.5) * before.height,
  };
  const to = carryBox({ ...from, width: 0, height: 0 }, matrix);
  const within = (pixels: number, side: number) => {
    if (pixels < -0.5 || pixels > side + 0.5) throw noAnswer(OUTSIDE);
    return Math.min(Math.max(pixels, 0), side);
  };
  const length = (pixels: number) => Math.max(1, Math.round(pixels * scaleOf(matrix)));
  const carried: Record<PixelRole, (value: number) => number> = {
    x: () => Math.round(within(to.x, now.width)),
    y: () => Math.round(within(to.y, now.height)),
    across: () => Number((within(to.x, now.width) / now.width).toFixed(6)),
    down: () => Number((within(to.y, now.height) / now.height).toFixed(6)),
    width: length,
    height: length,
  };
  return Object.fromEntries(measures.map(({ name, role, value }) => [name, carried[role](value)]));
}
