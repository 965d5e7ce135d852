import { z } from 'zod';
import { file } from '../../params/schemas.js';
import { defineEdit } from '../define.js';

export const importMedia = defineEdit({
  type: 'import',
  description: 'Start a branch from a video, a sound or a still. The file is copied into the project.',
  params: z.object({
    source: file.describe('The file to import'),
    audioTrack: z
      .int()
      .min(0)
      .optional()
      .describe("Which sound track to use, from 0; by default the file's own choice"),
  }),
  positional: 'source',
  example: { source: 'talk.mp4' },
  resolve: async ({ source, audioTrack }, parent) => [
    { op: 'start', media: await parent.media(source, { audioTrack }) },
  ],
});
