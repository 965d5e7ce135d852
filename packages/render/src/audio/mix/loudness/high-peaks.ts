import { setImmediate as nextTurn } from 'node:timers/promises';
import { throwIfAborted } from '#core';
import type { RenderContext } from '../../../context.js';
import type { Reader } from '../../../source/audio/pcm.js';
import { recycle } from '../../../source/audio/recycle.js';
import type { Shape } from '../../../source/audio/track.js';
import { digestOf, getLevels, type KeyedSound } from '../keyed.js';
import { cellsOf, type LoudnessScan, rangeRead } from './scan.js';
import { MOST_TAPS, quickPeak } from './true-peak.js';

const VERSION = 1;
/** Cells share a read if they are this near to each other, up to this many from first to last. */
const [GAP, SPAN] = [24, 320];

/** The peak of each of the cells, which are in order. */
async function peaksAt(read: Reader, wanted: Uint32Array, cell: number, { channels }: Shape, signal?: AbortSignal) {
  const peaks = new Float32Array(wanted.length);
  const cellAt = (index: number) => wanted[index] ?? Number.POSITIVE_INFINITY;
  for (let index = 0; index < wanted.length; ) {
    const first = cellAt(index);
    let last = index;
    while (cellAt(last + 1) - cellAt(last) <= GAP && cellAt(last + 1) - first < SPAN) last++;
    const block = read(first * cell - MOST_TAPS, (cellAt(last) + 1 - first) * cell + 2 * MOST_TAPS);
    for (; index <= last; index++) {
      const start = (MOST_TAPS + (cellAt(index) - first) * cell) * channels;
      for (let channel = 0; channel < channels; channel++) {
        peaks[index] = Math.max(peaks[index] as number, quickPeak(block, start + channel, cell, channels));
      }
    }
    recycle(block);
    await nextTurn();
    throwIfAborted(signal);
  }
  return peaks;
}

/** Replaces each bound over `least` by the peak that the sound has there. No other part of the sound is read. */
export async function withHighPeaks(
  bounds: LoudnessScan,
  least: number,
  { read, keyOf }: KeyedSound,
  shape: Shape,
  context: RenderContext,
): Promise<LoudnessScan> {
  const { cell } = bounds;
  const peaks = bounds.peaks.slice();
  for (const cells of cellsOf(peaks.length * cell, cell, shape)) {
    const high: number[] = [];
    for (let at = cells.first; at < cells.first + cells.count; at++) if ((peaks[at] as number) > least) high.push(at);
    if (high.length === 0) continue;
    const wanted = Uint32Array.from(high);
    const inputs = { peaks: VERSION, cell, wanted: digestOf(wanted), sound: keyOf(rangeRead(cells, shape)) };
    const found = await getLevels(inputs, () => peaksAt(read, wanted, cell, shape, context.signal), context);
    for (const [index, at] of high.entries()) peaks[at] = found[index] as number;
  }
  return { ...bounds, peaks };
}
