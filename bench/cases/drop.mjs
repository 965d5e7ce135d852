import { markedVideo, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { cutParams } from '../edit.mjs';
import { medians } from '../timing.mjs';

const [CUTS, ROUNDS] = [1000, 5];

export const drop = {
  name: 'drop',
  about: 'dropping the first of 1,000 cuts, beside applying them in one batch',
  large: true,
  async run() {
    const source = await markedVideo({ frames: 2 * CUTS + 2, sound: false });
    const cuts = Array.from({ length: CUTS }, (_, index) => ({ type: 'cut', ...cutParams([[index + 1, index + 2]]) }));
    return inProject(tempPath('bench.cutlog'), async (project) => {
      await project.branch('main').import(source);
      const { records } = await project.branch('main').apply(cuts);
      for (let round = 0; round < ROUNDS; round++) {
        await project.fork(`whole-${round}`, { from: `main~${CUTS}` });
        await project.fork(`cut-${round}`);
      }
      const [applying, dropping] = await medians(ROUNDS, [
        (round) => project.branch(`whole-${round}`).apply(cuts),
        (round) => project.branch(`cut-${round}`).drop(records[0].id),
      ]);
      const what = 'cost of dropping the first of 1,000 cuts, to applying them';
      const measured = { applyMs: applying * 1000, dropMs: dropping * 1000 };
      return [{ what, value: dropping / applying, unit: 'x', atMost: 2, measured }];
    });
  },
};
