import type { AudioPlan } from '../../plan/plan.js';
import type { Master } from '../master.js';
import { getBlockLevels, type Meter, materialBlocks, type Use } from '../material-levels.js';
import { unsteadyRanges } from '../parts.js';
import type { PcmCache } from '../pcm-cache.js';
import { type LoudnessScan, limiterCell, scanCells } from './scan.js';
import { quickPeak } from './true-peak.js';

const VERSION = 1;

/** A peak counts for the cells on both sides too, as the material's cells lie across the piece's. */
function add({ powers, peaks, cell }: LoudnessScan, levels: Float32Array, { part, origin }: Use): void {
  const { start, end, gain, ducking } = part;
  const count = levels.length / 2;
  const last = Math.min(Math.ceil(end / cell), origin + count, powers.length);
  for (let at = Math.max(Math.floor(start / cell), origin); at < last; at++) {
    let level = gain;
    if (ducking) {
      const place = ((at + 0.5) * cell) / ducking.cell;
      const node = Math.floor(place);
      const before = ducking.gains[node] ?? 1;
      level *= before + ((ducking.gains[node + 1] ?? 1) - before) * (place - node);
    }
    const own = at - origin;
    // What lies beyond the block is not known here, so its outermost cells are taken to be at full scale.
    const beside =
      own > 0 && own < count - 1 ? Math.max(levels[count + own - 1] as number, levels[count + own + 1] as number) : 1;
    powers[at] = (powers[at] as number) + (levels[own] as number) * level * level;
    peaks[at] = (peaks[at] as number) + Math.max(levels[count + own] as number, beside) * level;
  }
}

/**
 * A piece's levels as the sum of its materials', or nothing where that saves no work. The peaks are the highest that
 * they could be. The powers are right unless a mix plays the same sound as the piece does, so the caller must check.
 */
export async function sumLevels(master: Master, plan: AudioPlan, pcm: PcmCache): Promise<LoudnessScan | undefined> {
  const { raw, context } = pcm;
  const unsteady = unsteadyRanges(plan);
  const blocks = materialBlocks(master.parts(), unsteady, plan.length, pcm);
  if (!blocks) return undefined;

  const cell = limiterCell(raw);
  const total = Math.ceil(plan.length / cell);
  const scan = { cell, sampleRate: raw.sampleRate, powers: new Float32Array(total), peaks: new Float32Array(total) };
  const meter: Meter = {
    key: { sum: VERSION },
    measure: (read, cells) => scanCells(read, cells, raw, quickPeak, context.signal),
  };
  for (const block of blocks) {
    const levels = await getBlockLevels(block, meter, plan, pcm);
    for (const use of block.uses) add(scan, levels, use);
  }
  for (const { start, end } of unsteady) {
    const first = Math.floor(start / cell);
    const cells = { cell, first, count: Math.ceil(end / cell) - first };
    const levels = await meter.measure(master.read, cells);
    scan.powers.set(levels.subarray(0, cells.count), first);
    scan.peaks.set(levels.subarray(cells.count), first);
  }
  return scan;
}
