import { firstCase, fromNothing } from '../cold.mjs';
import { spreadCuts } from '../edit.mjs';
import { against } from '../peers.mjs';
import { speed } from '../report.mjs';

const WHAT = 'ten cuts and a grade, empty cache';

function coldOn(name, footage, shapeOf, what = WHAT) {
  return {
    name,
    about: `ten cuts and a grade from an empty cache, ${footage}`,
    async *run({ pieceOf, pick }) {
      const piece = pieceOf(shapeOf(pick));
      yield speed(what, piece, (await firstCase(piece)).measured, 0.95);
    },
  };
}

function coldAgainst(peer, shapeOf) {
  return {
    name: peer.toLowerCase(),
    about: `ten cuts and a grade from an empty cache, beside ${peer}`,
    async *run({ pieceOf, pick }) {
      const piece = pieceOf(shapeOf(pick));
      yield against(peer, WHAT, piece, () => firstCase(piece));
    },
  };
}

export const cold = coldOn('cold', 'at 720p', () => ({ seconds: 120 }));
export const cold1080 = coldOn('cold-1080p', 'at 1080p', (pick) => ({
  seconds: pick(24, 120),
  height: 1080,
  loopSeconds: 8,
}));
export const cold4k = coldOn('cold-4k', 'at 4K', (pick) => ({ seconds: pick(8, 60), height: 2160, loopSeconds: 4 }));
export const coldLongGop = coldOn(
  'cold-long-gop',
  'with a 10 s GOP',
  (pick) => ({ seconds: pick(40, 120), gopSeconds: 10, loopSeconds: 20 }),
  `${WHAT}, 10 s GOP`,
);

export const melt = coldAgainst('melt', () => ({ seconds: 120 }));
export const moviePy = coldAgainst('MoviePy', (pick) => ({ seconds: pick(12, 120) }));

export const manyCuts = {
  name: 'many-cuts',
  about: '100 cuts a minute and a grade, from an empty cache',
  async *run({ pieceOf, pick }) {
    const piece = pieceOf({ seconds: pick(24, 120) });
    const cuts = spreadCuts(piece, Math.round((piece.seconds * 100) / 60));
    const { measured } = await fromNothing(piece, { cuts, graded: true });
    yield speed(`${cuts.length} cuts and a grade, empty cache`, piece, measured, 0.85);
  },
};
