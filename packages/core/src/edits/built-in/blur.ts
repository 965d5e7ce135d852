import { z } from 'zod';
import { invalid } from '../../params/parse.js';
import { box, range } from '../../params/schemas.js';
import { roles } from '../../params/walk.js';
import { defineEdit } from '../define.js';
import { pictureStep } from '../geometry.js';

export const blur = defineEdit({
  type: 'blur',
  description: 'Blur a box or the whole picture, everywhere or in a range. By default no text in it can be read.',
  params: range.extend({
    ...box.partial().shape,
    amount: z
      .number()
      .min(1)
      .max(1000)
      .register(roles, { role: 'extent' })
      .optional()
      .describe('About how wide the detail that is lost is, in pixels'),
  }),
  kinds: ['video', 'image'],
  example: { x: 40, y: 30, width: 200, height: 60, start: '0:04', end: '0:09' },
  resolve(params, parent) {
    const frame = parent.size;
    const { x = 0, y = 0, width = frame.width, height = frame.height } = params;
    const named = [params.x, params.y, params.width, params.height].filter((value) => value !== undefined);
    if (named.length % 4 !== 0) throw invalid('blur', 'given all of x, y, width and height, or none', params);
    // Letters are at most as tall as the box, and in a large box rarely more than a twentieth of the frame.
    const letter = Math.min(width, height, Math.min(frame.width, frame.height) / 10);
    const amount = params.amount ?? Math.max(12, Math.round(letter / 2));
    return [pictureStep('blur', { ...parent.box({ x, y, width, height }), amount }, { range: parent.range(params) })];
  },
});
