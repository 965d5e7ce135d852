import { z } from 'zod';
import { finishOp } from '../../finish/settings.js';
import { defineEdit } from '../define.js';
import { needSound } from '../sound.js';

export const loudness = defineEdit({
  type: 'loudness',
  description: 'Set a loudness that the finished piece meets, whatever is edited later.',
  params: z.object({
    lufs: z.number().min(-60).max(-5).describe('Integrated loudness: -14 for most video sites, -16 for podcasts'),
    truePeak: z.number().min(-20).max(0).optional().describe('The highest peak in dBTP; by default -1'),
  }),
  kinds: ['video', 'audio'],
  example: { lufs: -14 },
  resolve({ lufs, truePeak = -1 }, parent) {
    needSound('loudness', parent);
    return [finishOp('loudness', { lufs, truePeak })];
  },
});
