import { z } from 'zod';
import { CutlogError } from '../../errors.js';
import { finishOp } from '../../finish/settings.js';
import { file, time } from '../../params/schemas.js';
import { quote } from '../../text.js';
import { Ratio } from '../../time/ratio.js';
import { defineEdit } from '../define.js';

const DUCK_DB = 12;

export const mix = defineEdit({
  type: 'mix',
  description: 'Add music or another sound to the finished piece. It plays straight through later cuts.',
  params: z.object({
    source: file.describe('The sound to add'),
    at: time.optional().describe('When it starts in the finished piece; by default at once'),
    gainDb: z.number().min(-100).max(60).optional().describe('Decibels to add to it'),
    loop: z.boolean().optional().describe('Repeat it to the end of the piece'),
    duck: z
      .union([z.boolean(), z.number().min(0).max(60)], 'true, false or decibels from 0 to 60')
      .optional()
      .describe(`Lower it while the piece itself sounds: by ${DUCK_DB} dB, or by this many`),
  }),
  kinds: ['video', 'audio'],
  positional: 'source',
  example: { source: 'music.mp3', gainDb: -12, loop: true, duck: true },
  async resolve({ source, at = 0, gainDb = 0, loop = false, duck = false }, parent) {
    const { at: tick } = parent.position({ at });
    const media = await parent.media(source);
    if (!media.sound)
      throw new CutlogError('UNSUPPORTED', `${quote(source)} has no sound to mix`, { hint: 'Give a file with sound' });
    if (tick === parent.length) parent.warn('mix.at is the end of the piece, so it is not heard');
    const duckDb = duck === true ? DUCK_DB : duck || 0;
    return [finishOp('mix', { media, at: Ratio.div([tick, 1], parent.rate), gainDb, loop, duckDb })];
  },
});
