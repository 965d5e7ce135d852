import { firstCase } from '../cold.mjs';
import { speed } from '../report.mjs';

export const cold = {
  name: 'cold',
  about: 'ten cuts and a grade from an empty cache, import included',
  atEveryLength: true,
  async run({ piece }) {
    const { measured } = await firstCase(piece);
    return [speed('ten cuts and a grade, empty cache', piece, measured, { 120: 0.95, 600: 1 })];
  },
};
