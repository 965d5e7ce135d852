import { CutlogError, Ratio, type Ticks } from '#core';
import { type Rotation, storedSize } from '../../formats/mp4/rotation.js';
import type { FrameTable } from '../../formats/mp4/sample-table.js';
import type { Encoding } from '../plan/plan.js';

export interface Expected extends Pick<Encoding, 'size' | 'rate'> {
  frames: Ticks;
  rotation?: Rotation;
  /** The ticks at which the frame before stays on screen. */
  held?: ReadonlySet<Ticks>;
  /** How far a timestamp may lie from the grid, in the file's own units. */
  slack?: number;
}

function wrong(message: string): CutlogError {
  return new CutlogError('RENDER_FAILED', message, {
    hint: 'The source may be damaged there, or a filter may have changed the number or size of frames',
  });
}

export function checkCount(what: string, frames: Ticks, expected: Ticks): void {
  if (frames !== expected) throw wrong(`${what} came out as ${frames} frames instead of ${expected}`);
}

/** ffmpeg exits with 0 after most of its mistakes, so what it wrote is checked. */
export function checkFrames(what: string, table: FrameTable | undefined, expected: Expected): void {
  const { frames, rate, held, slack = 0 } = expected;
  const size = storedSize(expected.size, expected.rotation);
  if (!table) throw wrong(`${what} came out with no frames`);
  checkCount(what, table.times.length + (held?.size ?? 0), frames);
  const { width, height } = table.size;
  if (width !== size.width || height !== size.height) {
    throw wrong(`${what} came out at ${width}x${height} instead of ${size.width}x${size.height}`);
  }
  const perFrame = Ratio.toNumber(Ratio.div([table.timeScale, 1], rate));
  let tick = 0;
  for (const time of table.times.toSorted()) {
    while (held?.has(tick)) tick++;
    if (Math.abs(time - tick * perFrame) > slack) throw wrong(`${what} shows frame ${tick} at the wrong time`);
    tick++;
  }
}
