import { fromNothing } from '../cold.mjs';
import { tenCuts } from '../edit.mjs';
import { speed } from '../report.mjs';

export const noGrade = {
  name: 'no-grade',
  about: 'ten cuts that leave the picture alone, from an empty cache',
  atEveryLength: true,
  async run({ piece }) {
    const { measured } = await fromNothing(piece, tenCuts(piece, { graded: false }));
    return [speed('ten cuts and no grade, empty cache', piece, measured, { 120: 5, 600: 15 })];
  },
};
