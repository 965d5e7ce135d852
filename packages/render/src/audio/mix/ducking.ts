import type { RenderContext } from '../../context.js';
import { type Reader, scan } from '../../source/audio/pcm.js';
import { recycle } from '../../source/audio/recycle.js';
import type { Shape } from '../../source/audio/track.js';
import { toDecibels } from '../plan/decibels.js';
import { type Envelope, envelopeUnder } from './envelope.js';
import { BLOCK_SECONDS, blocksIn, getLevels, type KeyedSound } from './keyed.js';

const VERSION = 1;
const CELL_SECONDS = 0.02;
/** The piece sounds where it is this near to its loud passages, so that room tone does not hold the music down. */
const ACTIVE_RANGE_DB = 22;
const LOUD_SHARE = 0.1;
const SILENCE_DB = -55;
const DUCKING = { attack: 0.06, hold: 0.2, release: 0.12 };

/** In decibels, for each of `count` cells from sample `from`. */
async function levelsOf(
  read: Reader,
  from: number,
  count: number,
  cell: number,
  channels: number,
  signal?: AbortSignal,
) {
  const levels = new Float32Array(count);
  for await (const { first, cells } of scan(count * cell, cell, signal)) {
    const block = read(from + first * cell, cells * cell);
    for (let at = 0; at < cells; at++) levels[first + at] = levelIn(block, at * cell * channels, cell * channels);
    recycle(block);
  }
  return levels;
}

function levelIn(block: Float64Array, first: number, count: number): number {
  let energy = 0;
  for (let index = first; index < first + count; index++) energy += (block[index] as number) * (block[index] as number);
  return toDecibels(Math.sqrt(energy / count));
}

/** Finds where a piece sounds, and gives the envelope that lowers music there by any depth. */
export async function findDucking(
  piece: KeyedSound,
  length: number,
  { sampleRate, channels }: Shape,
  context: RenderContext,
): Promise<(duckDb: number) => Envelope> {
  const cell = Math.ceil(sampleRate * CELL_SECONDS);
  const levels = new Float32Array(Math.ceil(length / cell));
  for (const { first, count } of blocksIn(levels.length, BLOCK_SECONDS / CELL_SECONDS)) {
    const range = { start: first * cell, end: (first + count) * cell };
    const measure = () => levelsOf(piece.read, range.start, count, cell, channels, context.signal);
    levels.set(await getLevels({ ducking: VERSION, sound: piece.keyOf(range) }, measure, context), first);
  }
  const heard = levels.filter((level) => level > SILENCE_DB).sort();
  // In whole decibels, or each cut would move it by a hair, and change the music all through the piece.
  const loud = Math.round(heard[Math.floor(heard.length * (1 - LOUD_SHARE))] ?? 0);
  const threshold = Math.max(SILENCE_DB, loud - ACTIVE_RANGE_DB);
  return (duckDb) => {
    const depths = levels.map((level) => (level > threshold ? duckDb : 0));
    return envelopeUnder(depths, cell, sampleRate, DUCKING);
  };
}
