import type { Sharp } from 'sharp';
import type { BuiltInSteps, Size } from '#core';
import type { StepFilter } from '../types/filter.js';
import { scaleTo } from './yuv.js';

export const resized = (image: Sharp, { width, height }: Size): Sharp => image.resize(width, height, { fit: 'fill' });

export const scale: StepFilter<BuiltInSteps['scale']> = {
  video: (size, { format }) => scaleTo(size, format),
  image: resized,
};
