import type { BuiltInSteps } from '#core';
import type { StepFilter } from './filter.js';

export const rotate: StepFilter<BuiltInSteps['rotate']> = {
  video: ({ degrees }) =>
    degrees === 180
      ? [{ name: 'hflip' }, { name: 'vflip' }]
      : [{ name: 'transpose', options: { dir: degrees === 90 ? 'clock' : 'cclock' } }],
  image: (image, { degrees }) => image.rotate(degrees),
};
