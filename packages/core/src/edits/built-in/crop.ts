import { z } from 'zod';
import { invalid } from '../../params/parse.js';
import { aspect, aspectOf, box, gravity } from '../../params/schemas.js';
import { defineEdit } from '../define.js';
import { cropTo, largestInside, placeInside, warnIfEvened } from '../geometry.js';

export const crop = defineEdit({
  type: 'crop',
  description: 'Keep part of the picture: a box, or the largest part with a given shape.',
  params: z.object({
    ...box.partial().shape,
    aspect: aspect.optional().describe('The shape to crop to, such as "9:16", in place of a box'),
    gravity: gravity.optional().describe('Which side to keep when there is no x or y; by default the centre'),
  }),
  kinds: ['video', 'image'],
  example: { aspect: '9:16' },
  resolve(params, parent) {
    const { x, y, width, height, aspect, gravity } = params;
    const frame = parent.size;
    if (aspect !== undefined && (x ?? y ?? width ?? height) === undefined) {
      return cropTo(placeInside(frame, largestInside(frame, aspectOf(aspect), parent), parent, gravity), frame);
    }
    if (aspect !== undefined || width === undefined || height === undefined) {
      throw invalid('crop', 'given either a box (x, y, width, height) or an aspect', params);
    }
    const placed = placeInside(frame, { width, height }, parent, gravity);
    const asked = parent.box({ x: x ?? placed.x, y: y ?? placed.y, width, height });
    const size = parent.frameSize({ width, height });
    warnIfEvened(asked, size, parent);
    return cropTo(parent.box({ ...asked, ...size }), frame);
  },
});
