import type { BuiltInSteps } from '#core';
import type { StepFilter } from './filter.js';
import { cropTo, FROM_FULL_CHROMA, splitsChroma, TO_FULL_CHROMA } from './yuv.js';

export const crop: StepFilter<BuiltInSteps['crop']> = {
  video(box) {
    if (!splitsChroma(box)) return [cropTo(box)];
    // Converting only the even box around the crop costs less than converting the frame.
    const [x, y] = [box.x % 2, box.y % 2];
    const even = (length: number) => length + (length % 2);
    const around = { x: box.x - x, y: box.y - y, width: even(x + box.width), height: even(y + box.height) };
    return [cropTo(around), ...TO_FULL_CHROMA, cropTo({ ...box, x, y }), ...FROM_FULL_CHROMA];
  },
  image: (image, { x, y, width, height }) => image.extract({ left: x, top: y, width, height }),
};
