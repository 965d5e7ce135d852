import type { Range } from '#core';
import type { RenderContext } from '../../../context.js';
import { type Reader, type Samples, scan } from '../../../source/audio/pcm.js';
import { recycle } from '../../../source/audio/recycle.js';
import type { Shape } from '../../../source/audio/track.js';
import { BLOCK_SECONDS, blocksIn, getLevels, type KeyedSound } from '../keyed.js';
import { MOST_TAPS, type PeakFinder, quickPeak } from './true-peak.js';

/** What is known of each cell of a sound. From this, the effect of any gain or limit is found without reading again. */
export interface LoudnessScan {
  cell: number;
  sampleRate: number;
  /** The mean square as ITU-R BS.1770 weighs it. */
  powers: Float32Array;
  /** The highest amplitude, between the samples too. */
  peaks: Float32Array;
}

const VERSION = 1;
const CELL_SECONDS = 0.001;
/** The weighting has forgotten what came this long before. */
const SETTLING_SECONDS = 0.05;
const SURROUND_WEIGHTS = [1, 1, 1, 0, 1.41, 1.41, 1.41, 1.41];

/** The samples that share one peak in a scan for a limiter. */
export const limiterCell = ({ sampleRate }: Shape) => Math.ceil(sampleRate * CELL_SECONDS);

const weightsOf = (layout: Shape['layout']) => (/^[57]\.1/.test(layout ?? '') ? SURROUND_WEIGHTS : []);

/** The standard's K-weighting, a shelf and a high-pass, at any rate. It gives the mean square of each run of samples. */
function weigher(sampleRate: number) {
  const section = (hertz: number, quality: number) => {
    const k = Math.tan((Math.PI * hertz) / sampleRate);
    const scale = 1 + k / quality + k * k;
    return { k, slope: k / quality, scale, a1: (2 * (k * k - 1)) / scale, a2: (1 - k / quality + k * k) / scale };
  };
  const { k, slope, scale, a1, a2 } = section(1681.9745, 0.7071752);
  const { a1: c1, a2: c2 } = section(38.135471, 0.500327);
  const [high, band] = [1.5848647, 1.2587209];
  const b0 = (high + band * slope + k * k) / scale;
  const b1 = (2 * (k * k - high)) / scale;
  const b2 = (high - band * slope + k * k) / scale;
  const state = { s1: 0, s2: 0, t1: 0, t2: 0 };
  return (block: Samples, first: number, count: number, stride: number) => {
    let { s1, s2, t1, t2 } = state;
    let energy = 0;
    for (let index = first; index < first + count * stride; index += stride) {
      // The offset keeps a decaying filter out of denormal numbers, which are slow.
      const input = (block[index] as number) + 1e-20;
      const shelved = b0 * input + s1;
      s1 = b1 * input - a1 * shelved + s2;
      s2 = b2 * input - a2 * shelved;
      const output = shelved + t1;
      t1 = -2 * shelved - c1 * output + t2;
      t2 = shelved - c2 * output;
      energy += output * output;
    }
    state.s1 = s1;
    state.s2 = s2;
    state.t1 = t1;
    state.t2 = t2;
    return energy / count;
  };
}

/** The powers alone, of `count` cells from the `first` on. */
export async function scanPowers(
  read: Reader,
  { cell, first: from, count }: Cells,
  { sampleRate, channels, layout }: Shape,
  signal?: AbortSignal,
): Promise<Float32Array> {
  const powers = new Float32Array(count);
  const [weighers, weights] = [Array.from({ length: channels }, () => weigher(sampleRate)), weightsOf(layout)];
  for await (const { first, cells } of scan(count * cell, cell, signal)) {
    const block = read((from + first) * cell, cells * cell);
    for (const [channel, weigh] of weighers.entries()) {
      for (let at = 0; at < cells; at++) {
        const power = weigh(block, at * cell * channels + channel, cell, channels);
        powers[first + at] = (powers[first + at] as number) + (weights[channel] ?? 1) * power;
      }
    }
    recycle(block);
  }
  return powers;
}

/** A run of cells, of `cell` samples each. */
export interface Cells {
  cell: number;
  first: number;
  count: number;
}

/** The samples that `scanCells` reads. */
export function rangeRead({ cell, first, count }: Cells, { sampleRate }: Shape): Range {
  return { start: first * cell - Math.ceil(sampleRate * SETTLING_SECONDS), end: (first + count) * cell + MOST_TAPS };
}

/** The power of each cell, and then the peak of each. */
export async function scanCells(
  read: Reader,
  run: Cells,
  shape: Shape,
  findPeak: PeakFinder,
  signal?: AbortSignal,
): Promise<Float32Array> {
  const { sampleRate, channels, layout } = shape;
  const { cell, count } = run;
  const levels = new Float32Array(2 * count);
  const [powers, peaks] = [levels.subarray(0, count), levels.subarray(count)];
  const [weighers, weights] = [Array.from({ length: channels }, () => weigher(sampleRate)), weightsOf(layout)];
  const [from, { start }] = [run.first * cell, rangeRead(run, shape)];
  const before = read(start, from - start);
  for (const [channel, weigh] of weighers.entries()) weigh(before, channel, from - start, channels);
  for await (const { first, cells } of scan(count * cell, cell, signal)) {
    const block = read(from + first * cell - MOST_TAPS, cells * cell + 2 * MOST_TAPS);
    for (const [channel, weigh] of weighers.entries()) {
      for (let at = first; at < first + cells; at++) {
        const index = (MOST_TAPS + (at - first) * cell) * channels + channel;
        powers[at] = (powers[at] as number) + (weights[channel] ?? 1) * weigh(block, index, cell, channels);
        peaks[at] = Math.max(peaks[at] as number, findPeak(block, index, cell, channels));
      }
    }
    recycle(block);
  }
  return levels;
}

/** The blocks in which a sound is scanned. */
export function cellsOf(length: number, cell: number, { sampleRate }: Shape): Cells[] {
  const blocks = blocksIn(Math.ceil(length / cell), Math.round((BLOCK_SECONDS * sampleRate) / cell));
  return blocks.map((block) => ({ cell, ...block }));
}

/** One scan from what `scanCells` gave for each block. */
export function joinScans(blocks: readonly Float32Array[], cell: number, { sampleRate }: Shape): LoudnessScan {
  const total = blocks.reduce((sum, { length }) => sum + length / 2, 0);
  const [powers, peaks] = [new Float32Array(total), new Float32Array(total)];
  let first = 0;
  for (const levels of blocks) {
    powers.set(levels.subarray(0, levels.length / 2), first);
    peaks.set(levels.subarray(levels.length / 2), first);
    first += levels.length / 2;
  }
  return { cell, sampleRate, powers, peaks };
}

/** Reads only the blocks that have not been scanned before. */
export async function scanLoudness(
  { read, keyOf }: KeyedSound,
  length: number,
  shape: Shape,
  context: RenderContext,
): Promise<LoudnessScan> {
  const cell = limiterCell(shape);
  const blocks: Float32Array[] = [];
  for (const cells of cellsOf(length, cell, shape)) {
    const inputs = { scan: VERSION, cells, sound: keyOf(rangeRead(cells, shape)) };
    blocks.push(await getLevels(inputs, () => scanCells(read, cells, shape, quickPeak, context.signal), context));
  }
  return joinScans(blocks, cell, shape);
}
