import { baseline } from '../baseline.mjs';
import { fromNothing, oneMoreCutIn } from '../cold.mjs';
import { batchOf, PLACES, tenCuts } from '../edit.mjs';
import { music } from '../media/sound.mjs';
import { exportWatched } from '../memory.mjs';
import { once } from '../once.mjs';
import { speed } from '../report.mjs';

const TIMES_AS_LONG = 5;

const finishing = async (piece) => tenCuts(piece, { graded: true, music: await music() });
const firstFinished = once(async (piece) => fromNothing(piece, await finishing(piece)));

export const finished = {
  name: 'finished',
  about: 'ten cuts, a grade, ducked music and loudness from an empty cache, then one more cut',
  async *run({ pieceOf }) {
    const first = await firstFinished(pieceOf({ seconds: 120 }));
    yield speed('a finished piece, empty cache', first.piece, first.measured, 0.85);
    yield speed('one more cut in a finished piece', first.piece, await oneMoreCutIn(first, PLACES), 20);
  },
};

export const finishedLong = {
  name: 'finished-long',
  about: "one more cut in a finished piece five times as long, and Node's peak memory in its first render",
  async *run({ pieceOf, pick }) {
    const short = pieceOf({ seconds: 120 });
    const piece = short.times(TIMES_AS_LONG);
    const [edit, isScaled] = [await finishing(piece), pick(true, false)];
    const { folder, nodeMb } = await exportWatched(batchOf(await piece.source(), edit));
    // The command's time grows in step with the length, and to run it would take a fifth of the whole benchmark.
    const ffmpegSeconds = isScaled
      ? TIMES_AS_LONG * (await firstFinished(short)).measured.ffmpegSeconds
      : (await baseline(piece, edit)).seconds;
    const measured = await oneMoreCutIn({ piece, folder, edit, measured: { ffmpegSeconds } }, PLACES);
    const scaled = isScaled ? ` (command: ${TIMES_AS_LONG} x ${short.seconds} s)` : '';
    yield speed(`one more cut in a finished piece${scaled}`, piece, measured, 60);
    const what = `peak memory of Node for a finished piece, ${piece.name}`;
    yield { what, value: nodeMb, unit: 'MB', atMost: 250, measured: {} };
  },
};
