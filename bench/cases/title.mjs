import { afterFirstCase } from '../cold.mjs';
import { speed } from '../report.mjs';

export const title = {
  name: 'title',
  about: "after the cold case, a 3 s title, beside the cold case's command, which draws none and is the faster for it",
  atEveryLength: true,
  async run({ piece }) {
    const measured = await afterFirstCase(piece, 'title', (place, edit) => {
      const start = (place + 1) * piece.seconds * 0.128;
      return { edit, change: (branch) => branch.text({ text: 'Undo for agents', start, end: start + 3 }) };
    });
    return [speed('a 3 s title', piece, measured, { 120: 15, 600: 50 })];
  },
};
