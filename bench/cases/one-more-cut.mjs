import { afterFirstCase } from '../cold.mjs';
import { cutParams, extraCut, withCut } from '../edit.mjs';
import { speed } from '../report.mjs';

export const oneMoreCut = {
  name: 'one-more-cut',
  about: 'after the cold case, one more cut, beside the command of the cold case',
  atEveryLength: true,
  async run({ piece }) {
    const measured = await afterFirstCase(piece, 'cut', (place, edit) => {
      const cut = extraCut(piece, place);
      return { edit: withCut(edit, cut), change: (branch) => branch.cut(cutParams([cut])) };
    });
    return [speed('one more cut', piece, measured, { 120: 25, 600: 75 })];
  },
};
