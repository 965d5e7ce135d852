import { z } from 'zod';
import { defineCall, onUse } from './define.js';

export const preflight = defineCall({
  name: 'preflight',
  description:
    "Give a plan's effect, what the gate would decide for each step, and its worst irreversibility. It writes nothing.",
  group: 'Actions',
  scope: 'branch',
  writes: true,
  unstoppable: true,
  params: z.object({ steps: z.array(z.unknown()).min(1).describe('Edits and actions, each as { type, ...params }') }),
  positional: ['steps'],
  example: {
    steps: [
      { type: 'trim', end: '0:20' },
      { type: 'upload', url: 'https://media.example.com/talk.mp4' },
    ],
  },
  run: onUse(async () => (await import('../queries/preflight.js')).preflightPlan),
});
