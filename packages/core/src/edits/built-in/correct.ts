import { z } from 'zod';
import { invalid } from '../../params/parse.js';
import { rewordings } from '../../words/reword.js';
import { defineEdit } from '../define.js';
import { noTranscript } from '../spoken.js';

export const correct = defineEdit({
  type: 'correct',
  description: 'Mend the spelling of the transcript and the captions, wherever a phrase is said.',
  params: z.object({
    from: z.string().min(1).describe('The words as they stand, in any case'),
    to: z.string().describe('What to put in their place'),
  }),
  kinds: ['video', 'audio'],
  example: { from: 'cut log', to: 'Cutlog' },
  resolve({ from, to }, parent) {
    const timeline = parent.timeline();
    if (timeline.words.length + timeline.captions.length === 0) throw noTranscript('correct');
    const changes = rewordings(timeline, from, to);
    if (changes.length === 0) throw invalid('correct.from', 'something that is said', from, '`words` lists what is');
    return [{ op: 'reword', changes }];
  },
});
