import { z } from 'zod';
import type { Edit, EditRecord } from '#core';
import { check } from '../gate/checks.js';
import type { Written } from '../types/results.js';
import { lastOf } from '../write/pipeline.js';
import { type Call, defineCall, onUse } from './define.js';

export function editCall(edit: Edit): Call<Written<EditRecord>> {
  const { type, description, params, positional, example } = edit;
  return defineCall({
    name: type,
    description,
    group: 'Edits',
    scope: 'branch',
    writes: true,
    params,
    positional: positional === undefined ? [] : [positional],
    example,
    run: async (parsed, context) => {
      const { writeEdits } = await import('../write/edits.js');
      return lastOf(await writeEdits(context, [{ edit, params: parsed }]));
    },
  });
}

const listEncoding = z
  .string()
  .min(1)
  .optional()
  .describe("A WHATWG label: of the list's own file, or with none, of its edits' files");

export const apply = defineCall({
  name: 'apply',
  description: 'Make several edits, all or none, as one step for undo.',
  group: 'Edits',
  scope: 'branch',
  writes: true,
  params: z.object({
    edits: z.array(z.unknown()).describe('The edits in order, each as { type, ...params }'),
    checks: z
      .array(check)
      .optional()
      .describe('It lands only if none of these gets worse: black, frozen, silence, clipping'),
    encoding: listEncoding,
    replace: z.boolean().optional().describe('Put them in place of all the edits since the import'),
  }),
  positional: ['edits'],
  example: {
    edits: [
      { type: 'trim', end: '0:20' },
      { type: 'grade', contrast: 1.1 },
    ],
  },
  run: onUse(async () => (await import('../write/edits.js')).applyBatch),
});
