import type { AudioPlan } from '../../plan/plan.js';
import { BLOCK_SECONDS, getLevels } from '../keyed.js';
import type { Master } from '../master.js';
import { type Material, type Part, unsteadyRanges } from '../parts.js';
import type { PcmCache } from '../pcm-cache.js';
import { type LoudnessScan, limiterCell, scanCells } from './scan.js';
import { quickPeak } from './true-peak.js';

// Levels are kept for blocks of each material, on a grid in its own time, so that no cut has them measured again.

const VERSION = 1;
/** A piece of which more must be read anyway is better scanned in its own blocks, which are cached. */
const MOST_UNSTEADY_SHARE = 1 / 4;
/** Nor are materials worth measuring that are over this many times as long as the piece. */
const MOST_MATERIAL = 4;

/** A part's cells, in each block of its material that they come from. */
interface Use {
  part: Part;
  /** The cell of the piece at which the block's first would be heard. */
  origin: number;
}

function usesByBlock(parts: readonly Part[], cell: number, count: number) {
  const blocks = new Map<string, { material: Material; first: number; uses: Use[] }>();
  for (const part of parts) {
    const { material, start, end, from } = part;
    const [lead, name] = [Math.round((from - start) / cell), JSON.stringify(material)];
    const begin = Math.floor((Math.floor(start / cell) + lead) / count) * count;
    for (let first = Math.max(0, begin); first < Math.ceil(end / cell) + lead; first += count) {
      const block = blocks.get(`${first} ${name}`) ?? { material, first, uses: [] };
      block.uses.push({ part, origin: first - lead });
      blocks.set(`${first} ${name}`, block);
    }
  }
  return [...blocks.values()];
}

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
  const cell = limiterCell(raw);
  const [total, count] = [Math.ceil(plan.length / cell), Math.round((BLOCK_SECONDS * raw.sampleRate) / cell)];
  const unsteady = unsteadyRanges(plan);
  if (unsteady.reduce((sum, { start, end }) => sum + end - start, 0) > plan.length * MOST_UNSTEADY_SHARE) return;
  const blocks = usesByBlock(master.parts(), cell, count);
  if (blocks.length * count > total * MOST_MATERIAL) return;

  const scan = { cell, sampleRate: raw.sampleRate, powers: new Float32Array(total), peaks: new Float32Array(total) };
  for (const { material, first, uses } of blocks) {
    const cells = { cell, first, count: Math.max(1, Math.min(count, Math.ceil(material.length / cell) + 1 - first)) };
    const inputs = { sum: VERSION, version: plan.version, build: plan.build, raw, material, cells };
    const measure = async () => scanCells(await pcm.material(material), cells, raw, quickPeak, context.signal);
    const levels = await getLevels(inputs, measure, context);
    for (const use of uses) add(scan, levels, use);
  }
  for (const { start, end } of unsteady) {
    const first = Math.floor(start / cell);
    const cells = { cell, first, count: Math.ceil(end / cell) - first };
    const levels = await scanCells(master.read, cells, raw, quickPeak, context.signal);
    scan.powers.set(levels.subarray(0, cells.count), first);
    scan.peaks.set(levels.subarray(cells.count), first);
  }
  return scan;
}
