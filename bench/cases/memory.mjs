import { frameNumbers } from '../../fixtures/index.mjs';
import { batchOf, tenCuts } from '../edit.mjs';
import { exportWatched } from '../memory.mjs';
import { readBack } from '../read-back.mjs';

const MACHINE = { cores: 32, bytes: 4e9 };

export const jobsMemory = {
  name: 'jobs-memory',
  about: 'the peak memory of Node and ffmpeg for 4K, where Node reports 32 cores and 4 GB',
  async *run({ pieceOf, pick }) {
    // With an encoder for each of its chunks, even the shorter piece would pass the limit.
    const piece = pieceOf({ seconds: pick(16, 60), height: 2160, loopSeconds: 4 });
    const edit = tenCuts(piece, { graded: true });
    const { path, allMb, nodeMb } = await exportWatched(batchOf(await piece.source(), edit), MACHINE);
    await readBack(path, piece, edit);
    const what = `peak memory, as if on ${MACHINE.cores} cores and ${MACHINE.bytes / 1e9} GB, ${piece.name}`;
    yield { what, value: allMb, unit: 'MB', atMost: MACHINE.bytes / 1e6, measured: { nodeMb } };
  },
};

async function peakOfReverse(piece) {
  const { path, allMb } = await exportWatched([{ type: 'import', source: await piece.source() }, { type: 'reverse' }]);
  const shown = (await frameNumbers(path)).toReversed();
  if (shown.length !== piece.frames || shown.some((number, frame) => number !== piece.numberAt(frame))) {
    throw new Error('The export does not show the frames backwards');
  }
  return allMb;
}

export const reverseMemory = {
  name: 'reverse-memory',
  about: 'the peak memory of Node and ffmpeg for `reverse`, at two lengths',
  async *run({ pieceOf, pick }) {
    const short = pieceOf(pick({ seconds: 12 }, { seconds: 24, height: 1080 }));
    const long = short.times(pick(2, 10));
    const [shortMb, longMb] = [await peakOfReverse(short), await peakOfReverse(long)];
    const what = `peak memory of reverse, ${long.name} to ${short.seconds} s`;
    yield { what, value: longMb / shortMb, unit: 'x', atMost: 1.25, measured: { shortMb, longMb } };
  },
};
