import { type Reader, scan } from '../../source/audio/pcm.js';
import { recycle } from '../../source/audio/recycle.js';
import { toDecibels } from '../plan/decibels.js';
import type { AudioPlan } from '../plan/plan.js';
import { type Envelope, envelopeUnder } from './envelope.js';
import { BLOCK_SECONDS, blocksIn, getLevels, type KeyedSound } from './keyed.js';
import type { Cells } from './loudness/scan.js';
import { getBlockLevels, materialBlocks, type Use } from './material-levels.js';
import { partsOf, unsteadyRanges } from './parts.js';
import type { PcmCache } from './pcm-cache.js';

const VERSION = 2;
const CELL_SECONDS = 0.02;
/** The piece sounds where it is this near to its loud passages, so that room tone does not hold the music down. */
const ACTIVE_RANGE_DB = 22;
const LOUD_SHARE = 0.1;
const SILENCE_DB = -55;
const DUCKING = { attack: 0.06, hold: 0.2, release: 0.12 };

async function meanSquares(read: Reader, { cell, first: from, count }: Cells, { raw, context }: PcmCache) {
  const [squares, size] = [new Float32Array(count), cell * raw.channels];
  for await (const { first, cells } of scan(count * cell, cell, context.signal)) {
    const block = read((from + first) * cell, cells * cell);
    for (let at = 0; at < cells; at++) squares[first + at] = energyIn(block, at * size, size) / size;
    recycle(block);
  }
  return squares;
}

function energyIn(block: Float64Array, first: number, count: number): number {
  let energy = 0;
  for (let index = first; index < first + count; index++) energy += (block[index] as number) * (block[index] as number);
  return energy;
}

/** Adds the short cells of a material to the long cells of the piece that they fall in. */
function add(squares: Float32Array, cell: number, own: Float32Array, short: number, { part, origin }: Use): void {
  const weight = (part.gain ** 2 * short) / cell;
  const last = Math.min(Math.round(part.end / short), origin + own.length);
  for (let at = Math.max(Math.round(part.start / short), origin); at < last; at++) {
    const index = Math.floor(((at + 0.5) * short) / cell);
    squares[index] = (squares[index] as number) + (own[at - origin] as number) * weight;
  }
}

/** The mean square of each cell of the piece, from its materials' if it is long enough for that to save work. */
async function squaresOf({ read, keyOf }: KeyedSound, cell: number, plan: AudioPlan, pcm: PcmCache) {
  const { length } = plan;
  const squares = new Float32Array(Math.ceil(length / cell));
  const alone = { ...plan, mixes: [], fade: { in: 0, out: 0 } };
  const unsteady = unsteadyRanges(alone);
  const isLong = length > BLOCK_SECONDS * pcm.raw.sampleRate;
  const blocks = isLong ? materialBlocks(partsOf(alone, []), unsteady, length, pcm) : undefined;
  const meter = { key: { ducking: VERSION }, measure: (sound: Reader, cells: Cells) => meanSquares(sound, cells, pcm) };
  for (const block of blocks ?? []) {
    const own = await getBlockLevels(block, meter, plan, pcm);
    for (const use of block.uses) add(squares, cell, own, block.cells.cell, use);
  }
  for (const { start, end } of blocks ? unsteady : []) {
    const first = Math.floor(start / cell);
    squares.set(await meter.measure(read, { cell, first, count: Math.ceil(end / cell) - first }), first);
  }
  if (blocks) return squares;
  for (const { first, count } of blocksIn(squares.length, BLOCK_SECONDS / CELL_SECONDS)) {
    const inputs = { ...meter.key, sound: keyOf({ start: first * cell, end: (first + count) * cell }) };
    squares.set(await getLevels(inputs, () => meter.measure(read, { cell, first, count }), pcm.context), first);
  }
  return squares;
}

/** Finds where a piece sounds, and gives the envelope that lowers music there by any depth. */
export async function findDucking(
  piece: KeyedSound,
  plan: AudioPlan,
  pcm: PcmCache,
): Promise<(duckDb: number) => Envelope> {
  const { sampleRate } = pcm.raw;
  const cell = Math.ceil(sampleRate * CELL_SECONDS);
  const levels = (await squaresOf(piece, cell, plan, pcm)).map((square) => toDecibels(Math.sqrt(square)));
  const heard = levels.filter((level) => level > SILENCE_DB).sort();
  // In whole decibels, or each cut would move it by a hair, and change the music all through the piece.
  const loud = Math.round(heard[Math.floor(heard.length * (1 - LOUD_SHARE))] ?? 0);
  const threshold = Math.max(SILENCE_DB, loud - ACTIVE_RANGE_DB);
  return (duckDb) => {
    const depths = levels.map((level) => (level > threshold ? duckDb : 0));
    return envelopeUnder(depths, cell, sampleRate, DUCKING);
  };
}
