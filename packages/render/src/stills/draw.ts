import { readFile } from 'node:fs/promises';
import type { Sharp } from 'sharp';
import { CutlogError, quote, type Size, type Step, throwIfAborted } from '#core';
import type { StepFilter } from '../steps/filter.js';
import { filterFor } from '../steps/index.js';
import type { Workshop } from '../workshop.js';
import { openStill, type StillSource } from './decode.js';
import { fromRaster, toRaster } from './raster.js';
import { drawnLarge } from './vector.js';

/** sharp does these in this order however they are chained, so in this order they can share one pass over the pixels. */
const ONE_PASS = ['crop', 'scale', 'pad'];
const NO_ROOM = ONE_PASS.length;

export function painterOf({ type }: Step, { filters }: Workshop): NonNullable<StepFilter['image']> {
  const filter = filterFor(type, filters);
  if (filter.image) return filter.image;
  throw new CutlogError('UNSUPPORTED', `The step ${quote(type)} cannot be drawn on a still`, {
    hint: 'Give its filter an `image` function, or revert the edit that added it',
  });
}

export function checkSize(drawn: Size, expected: Size): void {
  if (drawn.width === expected.width && drawn.height === expected.height) return;
  const text = ({ width, height }: Size) => `${width}x${height}`;
  throw new CutlogError('RENDER_FAILED', `The still should be ${text(expected)}, but was drawn at ${text(drawn)}`, {
    hint: 'A step that changes the size must say so in its `geometry`',
  });
}

/**
 * On a grey picture a coloured border would come out grey.
 * And sharp turns a photo after scaling it, which shifts it by a pixel if it was enlarged.
 */
function canShareDecoding({ ordinary, turned, size }: StillSource & { size: Size }, first: Step | undefined): boolean {
  const { width, height } = (first?.type === 'scale' && first.geometry?.size) || size;
  return ordinary === true && !(turned && (width > size.width || height > size.height));
}

/** A chain that gives the still with its steps done one after another. */
export async function drawStill(
  source: StillSource & { size: Size },
  steps: readonly Step[],
  workshop: Workshop,
): Promise<Sharp> {
  const read = (sha256: string) => readFile(workshop.sourcePath(sha256));
  let image = await openStill(source, workshop);
  let { size } = source;
  let firstFree = canShareDecoding(source, steps[0]) ? 0 : NO_ROOM;

  for (const step of source.format === 'svg' ? drawnLarge(steps, size) : steps) {
    const place = ONE_PASS.indexOf(step.type);
    // A grade takes the pixels out of the chain and starts a new one by itself.
    const restarts = step.type === 'grade';
    if (place < firstFree && !restarts) {
      const raster = await toRaster(image);
      throwIfAborted(workshop.signal);
      checkSize(raster, size);
      image = await fromRaster(raster);
    }
    image = await painterOf(step, workshop)(image, step.args, { size, read });
    size = step.geometry?.size ?? size;
    firstFree = place < 0 && !restarts ? NO_ROOM : place + 1;
  }
  return image;
}
