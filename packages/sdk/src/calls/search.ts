import { z } from 'zod';
import { ref, time } from '#core';
import { checkName, userCheck } from '../gate/checks.js';
import { callback } from '../project/options.js';
import { blameTime } from '../queries/material.js';
import type { Passes } from '../types/project.js';
import { defineCall, onUse } from './define.js';

export const blame = defineCall({
  name: 'blame',
  description: 'Say which moment of which source plays at a time, and which records shaped it.',
  group: 'History',
  scope: 'project',
  params: z.object({ ref, time: time.default(0).describe('The moment') }),
  positional: ['ref', 'time'],
  example: { ref: 'main', time: '0:03' },
  run: blameTime,
});

export const bisect = defineCall({
  name: 'bisect',
  description: 'Find the first edit for which a check fails, in about log2(n) checks. It gives null if the ref passes.',
  group: 'History',
  scope: 'project',
  renders: true,
  params: z.object({
    ref,
    check: z
      .union(
        [checkName, userCheck, callback<Passes>()],
        'black, frozen, silence, clipping, or a function that is true for a good record',
      )
      .describe('A built-in check, or a function of a record that is true when it is good'),
  }),
  positional: ['ref', 'check'],
  example: { ref: 'main', check: 'black' },
  run: onUse(async () => (await import('../queries/bisect.js')).firstFailingEdit),
});
