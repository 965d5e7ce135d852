import { z } from 'zod';
import { asOf, ranges } from '../../params/schemas.js';
import { merged } from '../../timeline/ranges.js';
import { defineEdit } from '../define.js';

export const cut = defineEdit({
  type: 'cut',
  description: 'Remove ranges and close the gaps. Ranges that overlap are merged.',
  params: z.object({ ranges: ranges.describe('The ranges to remove'), asOf }),
  kinds: ['video', 'audio'],
  positional: 'ranges',
  example: { ranges: [{ start: '0:10', end: '0:12' }] },
  resolve(params, parent) {
    const pieces = merged(parent.pieces(params));
    if (pieces.length === 0) parent.warn('cut names only material that has been removed already');
    return [{ op: 'hide', ranges: pieces }];
  },
});
