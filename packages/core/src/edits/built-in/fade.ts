import { z } from 'zod';
import { CutlogError } from '../../errors.js';
import { finishOp } from '../../finish/settings.js';
import { time } from '../../params/schemas.js';
import { formatDuration } from '../../time/format.js';
import { defineEdit } from '../define.js';

export const fade = defineEdit({
  type: 'fade',
  description: 'Fade the finished piece in from black and silence, and out to them. Later cuts keep the fades.',
  params: z
    .object({ in: time.optional().describe('How long it takes to appear'), out: time.optional().describe('And to go') })
    .refine((ends) => (ends.in ?? ends.out) !== undefined, 'given in, out or both'),
  kinds: ['video', 'audio'],
  example: { in: 0.5, out: 1 },
  resolve(params, parent) {
    const [rise, fall] = (['in', 'out'] as const).map((end) =>
      params[end] === undefined ? undefined : parent.duration(params[end], end),
    );
    if ((rise ?? 0) + (fall ?? 0) > parent.length) {
      const length = formatDuration(parent.facts.duration ?? 0);
      throw new CutlogError('OUT_OF_RANGE', `fade.in and fade.out must fit in the piece's ${length}`, {
        hint: 'Make them shorter',
      });
    }
    return [finishOp('fade', { in: rise, out: fall })];
  },
});
