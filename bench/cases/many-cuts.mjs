import { fromNothing } from '../cold.mjs';
import { spreadCuts } from '../edit.mjs';
import { speed } from '../report.mjs';

export const manyCuts = {
  name: 'many-cuts',
  about: '100 cuts a minute and a grade, from an empty cache',
  async run({ piece }) {
    const cuts = spreadCuts(piece, Math.round((piece.seconds * 100) / 60));
    const { measured } = await fromNothing(piece, { cuts, graded: true });
    return [speed(`${cuts.length} cuts and a grade, empty cache`, piece, measured, { 120: 0.85 })];
  },
};
