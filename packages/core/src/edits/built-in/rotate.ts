import { z } from 'zod';
import type { Matrix } from '../../timeline/ops.js';
import { defineEdit } from '../define.js';
import { pictureStep } from '../geometry.js';

export const rotate = defineEdit({
  type: 'rotate',
  description: 'Turn the picture clockwise.',
  params: z.object({ degrees: z.literal([90, 180, 270]).describe('How far to turn it') }),
  kinds: ['video', 'image'],
  positional: 'degrees',
  example: { degrees: 90 },
  resolve({ degrees }, { size: { width, height } }) {
    const turns: Record<typeof degrees, Matrix> = {
      90: [0, 1, -1, 0, height, 0],
      180: [-1, 0, 0, -1, width, height],
      270: [0, -1, 1, 0, 0, width],
    };
    const size = degrees === 180 ? { width, height } : { width: height, height: width };
    return [pictureStep('rotate', { degrees }, { geometry: { size, matrix: turns[degrees] } })];
  },
});
