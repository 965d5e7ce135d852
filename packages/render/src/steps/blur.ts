import type { BuiltInSteps, Size } from '#core';
import { fromRaster, paste, restartChain, toRaster } from '../raster/raster.js';
import type { WorkingFormat } from '../types/colour.js';
import type { Filter, StepFilter } from '../types/filter.js';
import { layered } from './composite.js';
import { inPlace } from './in-place.js';
import { cropTo, evenAround, inFullChroma, resize, withFullChroma, within } from './yuv.js';

type Blur = BuiltInSteps['blur'];

const SIGMA_PER_AMOUNT = 0.75;
/** A stronger blur is done on a smaller copy, so that any amount costs the same. */
const MOST_SIGMA = 2;
const SHORTEST_SIDE = 4;
/** What one pass of a three-pixel box adds. Unlike `gblur`, boxes give the same result on every processor. */
const VARIANCE_PER_PASS = 2 / 3;

function planOf({ width, height, amount }: Blur): { small: Size; passes: number } {
  const sigma = amount * SIGMA_PER_AMOUNT;
  const shrink = Math.max(1, sigma / MOST_SIGMA);
  const side = (length: number) => Math.max(SHORTEST_SIDE, Math.round(length / shrink));
  const passes = Math.max(1, Math.round((sigma / shrink) ** 2 / VARIANCE_PER_PASS));
  return { small: { width: side(width), height: side(height) }, passes };
}

export function blurFilters(args: Blur, format: WorkingFormat): Filter[] {
  const { small, passes } = planOf(args);
  const around = evenAround(args);
  const box = within(around, args);
  const boxes: Filter = { name: 'boxblur', options: { luma_radius: 1, luma_power: passes } };
  const full = withFullChroma(format);
  const blurred = [cropTo(box), ...resize(small, full), boxes, ...resize(box, full)];
  return layered([], [cropTo(around), ...inFullChroma(layered([], blurred, box, full), format)], around, format);
}

export const blur: StepFilter<Blur> = {
  video: (args, { format }) => blurFilters(args, format),
  image: inPlace(async (frame, args, { deep }) => {
    const { x, y, width, height } = args;
    const { small, passes } = planOf(args);
    const part = (await fromRaster(frame)).extract({ left: x, top: y, width, height });
    const gaussian = { sigma: Math.sqrt(passes * VARIANCE_PER_PASS), minAmplitude: 0.02, precision: 'float' } as const;
    const blurred = await restartChain(part.resize({ ...small, fit: 'fill' }).blur(gaussian), deep);
    paste(await toRaster(blurred.resize(width, height, { fit: 'fill' }), deep), frame, args);
  }),
};
