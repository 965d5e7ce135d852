import { z } from 'zod';
import { ref } from '#core';
import { dateOf, diffRefs, queryLog } from '../queries/history.js';
import { defineCall, onUse } from './define.js';

const DATE = 'a date such as "2026-01-31" or "2026-01-31T12:00:00Z", or a time ago such as "-2h"';

const date = z
  .union([z.string(), z.number(), z.custom<Date>((value) => value instanceof Date)], DATE)
  .refine((value) => !Number.isNaN(dateOf(value).getTime()), DATE);

export const log = defineCall({
  name: 'log',
  description: 'List records, oldest first: the whole log, or the edits in force at a ref.',
  group: 'History',
  scope: 'project',
  params: z.object({
    ref: ref.optional().describe('Only the edits in force here'),
    type: z.string().optional().describe('Only records of this type'),
    actor: z.string().optional().describe('Only records by this actor'),
    run: z.string().optional().describe('Only records of this run'),
    sha256: z.string().optional().describe('Only records that read, wrote or replaced a file with this hash'),
    since: date.optional().describe('Only records made at or after this date'),
    until: date.optional().describe('Only records made at or before this date'),
    afterSeq: z.int().min(0).optional().describe('Only records after this place in the log'),
    order: z.enum(['asc', 'desc', 'oldest', 'newest']).optional().describe('"desc" or "newest" puts the newest first'),
    limit: z.int().min(0).optional().describe('At most this many, counted in that order'),
  }),
  example: { ref: 'main' },
  run: queryLog,
});

export const show = defineCall({
  name: 'show',
  description: 'Give one record: what was asked, what happened and why.',
  group: 'History',
  scope: 'project',
  params: z.object({ ref }),
  positional: ['ref'],
  example: { ref: 'main~1' },
  run: (params, { project }) => project.refs.record(params.ref),
});

export const recipe = defineCall({
  name: 'recipe',
  description: 'Give the edits of a ref as a list for apply, on any branch or project.',
  group: 'History',
  scope: 'project',
  params: z.object({ ref, since: ref.optional().describe('Only the edits after this one; by default the import') }),
  positional: ['ref'],
  example: { ref: 'main' },
  run: onUse(async () => (await import('../queries/recipe.js')).recipeOf),
});

export const diff = defineCall({
  name: 'diff',
  description: 'Say how the second ref differs from the first, and which edits only one of them has.',
  group: 'History',
  scope: 'project',
  params: z.object({ a: ref.describe('The earlier side'), b: ref.describe('The later side') }),
  positional: ['a', 'b'],
  example: { a: 'main', b: 'vertical' },
  run: diffRefs,
});
