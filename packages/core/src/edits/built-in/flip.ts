import { z } from 'zod';
import type { Matrix } from '../../timeline/ops.js';
import { defineEdit } from '../define.js';
import { pictureStep } from '../geometry.js';

export const flip = defineEdit({
  type: 'flip',
  description: 'Mirror the picture.',
  params: z.object({ direction: z.enum(['horizontal', 'vertical']).describe('Horizontal swaps left and right') }),
  kinds: ['video', 'image'],
  positional: 'direction',
  example: { direction: 'horizontal' },
  resolve({ direction }, { size }) {
    const matrix: Matrix = direction === 'horizontal' ? [-1, 0, 0, 1, size.width, 0] : [1, 0, 0, -1, 0, size.height];
    return [pictureStep('flip', { direction }, { geometry: { size, matrix } })];
  },
});
