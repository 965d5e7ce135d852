import { z } from 'zod';
import { ref } from '#core';
import { CALLS } from '../../calls/index.js';
import { answerWithFlags } from '../answers.js';
import { defineTool, writeParams } from '../define.js';

/** No tool accepts or reopens a note: that is for the person who wrote it. */
export const resolveNoteTool = () =>
  defineTool({
    name: 'resolveNote',
    description: "Answer a person's note with the edit, or your branch, that mends it.",
    tier: 'reversible',
    input: z.object({ id: z.string(), edit: ref.optional(), why: writeParams.why }),
    async run({ id, edit }, { call }) {
      const record = await call(CALLS.resolveNote, { id, edit });
      const { branch, parent, effect } = record;
      const answer = answerWithFlags(`${effect.summary}; a person accepts or reopens it`, record);
      return { ...answer, branch: branch ?? undefined, note: effect.note, edit: parent };
    },
  });
