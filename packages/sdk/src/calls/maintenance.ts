import { z } from 'zod';
import { collectGarbage } from '../maintenance/gc.js';
import { defineCall, onUse } from './define.js';

export const verify = defineCall({
  name: 'verify',
  description: 'Check the chain of records, every projection, and the hash of every stored and cached file.',
  group: 'Maintenance',
  scope: 'project',
  params: z.object({
    replay: z.boolean().optional().describe('Also render each branch without the cache, and compare the hashes'),
    repair: z.boolean().optional().describe('Rebuild the projections from the log if they do not match it'),
    lastHash: z.string().optional().describe('A `lastHash` kept elsewhere, which the log must still hold'),
  }),
  run: onUse(async () => (await import('../maintenance/verify.js')).verifyProject),
});

export const gc = defineCall({
  name: 'gc',
  description: 'Shrink the cache, and remove replaced files past their retention. Records and sources always stay.',
  group: 'Maintenance',
  scope: 'project',
  params: z.object({
    maxBytes: z.number().min(0).optional().describe('The size to shrink to; by default its limit, or 0 on a full disk'),
  }),
  example: { maxBytes: 1_000_000_000 },
  run: collectGarbage,
});
