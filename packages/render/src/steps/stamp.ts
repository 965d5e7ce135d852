import type { Box, Size } from '#core';
import { clipped } from '../raster/picture.js';
import { blend } from '../raster/raster.js';
import type { Filter, Picture, PictureContext, StepFilter } from '../types/filter.js';
import { composite } from './composite.js';
import { inPlace } from './in-place.js';
import { evenAround, fromRgba, within } from './yuv.js';

/** Something to lay over the frame. Its box is in the frame's pixels. */
export type Stamp = Omit<Picture, 'canvas'>;

interface Placed {
  picture: Picture;
  x: number;
  y: number;
}

/** Nothing, if none of it would be seen. */
function placed(stamp: Stamp | undefined, frame: Size, widen = (box: Box) => box): Placed | undefined {
  const shown = stamp && stamp.opacity > 0 && clipped(stamp.box, frame);
  if (!shown) return undefined;
  const area = widen(shown);
  const { x, y, ...canvas } = area;
  return { x, y, picture: { ...stamp, canvas, box: within(area, stamp.box) } };
}

/**
 * A transparent margin meets an odd position, so that the frame itself is never converted.
 * It goes a sample further, because `overlay` misjudges the opacity of its last row and column of colour.
 */
const withMargin = (box: Box): Box => evenAround({ ...box, width: box.width + 2, height: box.height + 2 });

export const pictureFrames = (picture: Picture): Filter => ({
  name: 'movie',
  options: { filename: { picture }, format_name: 'png_pipe' },
});

/** The filter of a step that lays one picture over the frame. */
export function stamping<Args>(
  stampOf: (args: Args, context: PictureContext) => Stamp | undefined | Promise<Stamp | undefined>,
): StepFilter<Args> & { stampOf: typeof stampOf } {
  return {
    stampOf,
    async video(args, context) {
      const found = placed(await stampOf(args, context), context.size, withMargin);
      if (!found) return [];
      const { picture, x, y } = found;
      const { under, over, overlay, after } = composite({ x, y }, context.format);
      return [
        ...under,
        { ...overlay, sources: [[pictureFrames(picture), ...fromRgba(context.format), ...over]] },
        ...after,
      ];
    },
    image: inPlace(async (frame, args, context) => {
      const found = placed(await stampOf(args, context), context.size);
      if (found) blend(await context.draw(found.picture), frame, found);
    }),
    imageKey: async (args, context) => (await stampOf(args, context)) ?? null,
  };
}
