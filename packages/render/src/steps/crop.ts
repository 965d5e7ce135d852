import type { BuiltInSteps } from '#core';
import type { StepFilter } from './filter.js';
import { cropTo, evenAround, FROM_FULL_CHROMA, splitsChroma, TO_FULL_CHROMA, within } from './yuv.js';

export const crop: StepFilter<BuiltInSteps['crop']> = {
  video(box) {
    if (!splitsChroma(box)) return [cropTo(box)];
    // Converting only the even box around the crop costs less than converting the frame.
    const around = evenAround(box);
    return [cropTo(around), ...TO_FULL_CHROMA, cropTo(within(around, box)), ...FROM_FULL_CHROMA];
  },
  image: (image, { x, y, width, height }) => image.extract({ left: x, top: y, width, height }),
};
