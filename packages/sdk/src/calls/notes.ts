import { z } from 'zod';
import { asOf, NOTE_STATUSES, ref, time } from '#core';
import { listNotes } from '../project/notes.js';
import { writeAcceptance, writeNote, writeReopening, writeResolution } from '../write/notes.js';
import { defineCall } from './define.js';

const MOST_CHARACTERS = 10_000;
const WORDS = `some words, of at most ${MOST_CHARACTERS} characters`;

const FOLLOW_UP = { group: 'Oversight', scope: 'project', writes: true, positional: ['id'] } as const;
const id = z.string().min(1).describe('The note');
const text = z.string(WORDS).trim().max(MOST_CHARACTERS, WORDS);

export const note = defineCall({
  name: 'note',
  description: 'Pin a remark to the material at a time. It stays on that material through later edits.',
  group: 'Oversight',
  scope: 'branch',
  writes: true,
  unstoppable: true,
  params: z.object({
    text: text.min(1, WORDS).describe('What should change'),
    at: time.optional().describe('The moment, or where the range starts. A still has none'),
    end: time.optional().describe('Where the range ends, exclusive'),
    asOf,
  }),
  example: { text: 'Lose the cough', at: '0:02', end: '0:03' },
  run: writeNote,
});

export const notes = defineCall({
  name: 'notes',
  description: 'List the notes, with their times on a ref.',
  group: 'Oversight',
  scope: 'project',
  params: z.object({ ref, status: z.enum(NOTE_STATUSES).optional().describe('Only those that are so on this ref') }),
  positional: ['ref'],
  example: { ref: 'main', status: 'open' },
  run: ({ ref, status }, { project }) => listNotes(project.store, project.refs.edit(ref), status),
});

export const resolveNote = defineCall({
  ...FOLLOW_UP,
  name: 'resolveNote',
  branchParam: 'edit',
  description: 'Answer a note with the edit that resolves it. `why` tells the person what was done.',
  params: z.object({
    id,
    edit: ref
      .optional()
      .describe("The edit or move that answers it, or a branch for its last; by default the note's branch"),
  }),
  example: { id: '47b3' },
  run: writeResolution,
});

export const acceptNote = defineCall({
  ...FOLLOW_UP,
  name: 'acceptNote',
  description: 'Close a note: a person agrees with its answer, or wants none.',
  unstoppable: true,
  params: z.object({
    id,
    ref: ref.optional().describe('The version that is accepted; by default the branch of the answer'),
  }),
  example: { id: '47b3' },
  run: writeAcceptance,
});

export const reopenNote = defineCall({
  ...FOLLOW_UP,
  name: 'reopenNote',
  description: 'Hand a note back to the agent.',
  unstoppable: true,
  params: z.object({ id, text: text.optional().describe('What is still wrong') }),
  example: { id: '47b3', text: 'Half of it is still there' },
  run: writeReopening,
});
