import { z } from 'zod';
import { fileOrSequence, ref, sequenceFps } from '#core';
import { defineCall, onUse } from './define.js';

export const drop = defineCall({
  name: 'drop',
  description: 'Take out one or more edits and keep the rest. Later edits are rebased on the same material.',
  group: 'History',
  scope: 'branch',
  writes: true,
  params: z.object({ ref: z.array(ref).min(1).describe('The edit to take out, or several') }),
  positional: ['ref'],
  example: { ref: ['main~1'] },
  run: onUse(async () => (await import('../write/reorder.js')).dropEdits),
});

export const move = defineCall({
  name: 'move',
  description: 'Put an edit before another, or last. Every edit stays on the same material.',
  group: 'History',
  scope: 'branch',
  writes: true,
  params: z.object({
    ref: ref.describe('The edit to move'),
    before: ref.optional().describe('The edit that is to follow it; by default it goes last'),
  }),
  positional: ['ref'],
  example: { ref: 'main', before: 'main~1' },
  run: onUse(async () => (await import('../write/reorder.js')).moveEdit),
});

export const relink = defineCall({
  name: 'relink',
  description: "Put another file of the same footage in a source's place, such as the full size for a proxy.",
  group: 'History',
  scope: 'branch',
  writes: true,
  params: z.object({
    source: fileOrSequence.describe('The file to use from now on'),
    from: z
      .string()
      .min(1)
      .optional()
      .describe("The source to replace: its file's name, its hash, or the edit that added it; by default the import"),
    fps: sequenceFps,
  }),
  positional: ['source'],
  example: { source: 'talk.mp4' },
  run: onUse(async () => (await import('../write/relink.js')).relinkSource),
});

export const amend = defineCall({
  name: 'amend',
  description: "Change one edit's params and keep the rest. Later edits are rebased on the same material.",
  group: 'History',
  scope: 'branch',
  writes: true,
  params: z.object({
    ref: ref.describe('The edit to change'),
    params: z.record(z.string(), z.unknown()).describe('Merged over its own, one level deep; null removes one'),
  }),
  positional: ['ref', 'params'],
  example: { ref: 'main', params: { saturation: 1.1 } },
  run: onUse(async () => (await import('../write/rewrite.js')).amendEdit),
});

export const pick = defineCall({
  name: 'pick',
  description: 'Make one edit from anywhere again on this branch, on the same material.',
  group: 'History',
  scope: 'branch',
  writes: true,
  params: z.object({ ref: ref.describe('The edit to bring over') }),
  positional: ['ref'],
  example: { ref: 'vertical' },
  run: onUse(async () => (await import('../write/merge.js')).pickEdit),
});

export const merge = defineCall({
  name: 'merge',
  description: 'Take all that another branch did since the two parted, drops and amends too, onto the same material.',
  group: 'History',
  scope: 'branch',
  writes: true,
  params: z.object({
    ref: ref.describe('The branch, label or record to take from'),
    prefer: z.enum(['ours', 'theirs']).optional().describe('Whose edit stays in a conflict; by default it is refused'),
    expectTheirs: z.string().min(1).optional().describe('As expectLast, for the branch or label to take from'),
  }),
  positional: ['ref'],
  example: { ref: 'vertical' },
  run: onUse(async () => (await import('../write/merge.js')).mergeRef),
});
