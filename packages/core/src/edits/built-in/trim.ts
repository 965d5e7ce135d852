import { range } from '../../params/schemas.js';
import { defineEdit } from '../define.js';

export const trim = defineEdit({
  type: 'trim',
  description: 'Keep one range and drop the rest.',
  params: range.refine(({ start, end }) => start !== undefined || end !== undefined, 'given a start, an end or both'),
  kinds: ['video', 'audio'],
  example: { start: '0:05', end: '0:25' },
  resolve: (kept, parent) => [{ op: 'hide', ranges: parent.outside(kept) }],
});
