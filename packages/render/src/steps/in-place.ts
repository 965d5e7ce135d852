import type { Sharp } from 'sharp';
import { fromRaster, toRaster } from '../raster/raster.js';
import type { StillContext } from '../types/filter.js';
import type { Raster } from '../types/raster.js';

type Paint<Args> = (frame: Raster, args: Args, context: StillContext) => Promise<void>;

/** The `image` of a step that changes the pixels where they lie. Such steps in a row share one copy, through `paint`. */
export function inPlace<Args>(paint: Paint<Args>) {
  const image = async (chain: Sharp, args: Args, context: StillContext) => {
    const frame = await toRaster(chain, context.deep);
    await paint(frame, args, context);
    return fromRaster(frame);
  };
  return Object.assign(image, { paint });
}

export const paintOf = <Args>(image: (chain: Sharp, args: Args, context: StillContext) => unknown) =>
  (image as { paint?: Paint<Args> }).paint;
