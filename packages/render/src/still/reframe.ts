import type { BuiltInSteps, Step } from '#core';
import { fromRaster, paste, toRaster } from '../raster/raster.js';
import { resized } from '../steps/scale.js';
import type { Raster } from '../types/raster.js';

/** What most product photos get first. */
export const REFRAMING = ['crop', 'pad', 'scale'] as const;
type Reframing = [BuiltInSteps['crop'], BuiltInSteps['pad'], BuiltInSteps['scale']];

/** Blocks are used again, because memory taken outside the heap brings on full garbage collections. */
const spareBlocks: Buffer[] = [];
const MOST_SPARE = 4;
const BLOCK = 32 << 20;

/**
 * An opaque photo after its first steps, if those are `REFRAMING` with an opaque border.
 * sharp pads only after scaling, so it would take another pass and new memory for what is only a copy of rows.
 */
export async function reframe(photo: Raster, steps: readonly Step[]): Promise<Raster | undefined> {
  if (photo.channels !== 3 || REFRAMING.some((type, index) => steps[index]?.type !== type)) return undefined;
  const [crop, { x, y, width, height, background }, size] = steps.map(({ args }): unknown => args) as Reframing;
  const [colour, bytes] = [Buffer.from(background.slice(1), 'hex'), width * height * 3];
  if (colour[3] !== 255 || bytes > BLOCK) return undefined;

  const block = spareBlocks.pop() ?? Buffer.allocUnsafeSlow(BLOCK);
  try {
    const padded: Raster = { width, height, channels: 3, data: block.subarray(0, bytes).fill(colour.subarray(0, 3)) };
    paste(photo, padded, { x, y }, crop);
    return await toRaster(resized(await fromRaster(padded), size));
  } finally {
    if (spareBlocks.length < MOST_SPARE) spareBlocks.push(block);
  }
}
