import type { Range } from '#core';
import type { Reader } from '../../source/audio/pcm.js';
import type { AudioPlan } from '../plan/plan.js';
import { BLOCK_SECONDS, getLevels } from './keyed.js';
import { type Cells, limiterCell } from './loudness/scan.js';
import type { Material, Part } from './parts.js';
import type { PcmCache } from './pcm-cache.js';

// Levels are kept for blocks of each material, on a grid in its own time, so that no cut has them measured again.

/** A piece of which more must be read anyway is better scanned in its own blocks, which are cached. */
const MOST_UNSTEADY_SHARE = 1 / 4;
/** Nor are materials worth measuring that are over this many times as long as the piece. */
const MOST_MATERIAL = 4;

/** A part, and the cell of the piece at which the first of a block would be heard. */
export interface Use {
  part: Part;
  origin: number;
}

interface Block {
  material: Material;
  cells: Cells;
  uses: Use[];
}

/** The blocks that the parts play from, or nothing if the piece itself is less work to measure. */
export function materialBlocks(parts: readonly Part[], unsteady: readonly Range[], length: number, { raw }: PcmCache) {
  if (unsteady.reduce((sum, { start, end }) => sum + end - start, 0) > length * MOST_UNSTEADY_SHARE) return undefined;
  const cell = limiterCell(raw);
  const most = Math.round((BLOCK_SECONDS * raw.sampleRate) / cell);
  const blocks = new Map<string, Block>();
  for (const part of parts) {
    const { material, start, end, from } = part;
    const [lead, name] = [Math.round((from - start) / cell), JSON.stringify(material)];
    const begin = Math.floor((Math.floor(start / cell) + lead) / most) * most;
    for (let first = Math.max(0, begin); first < Math.ceil(end / cell) + lead; first += most) {
      const count = Math.max(1, Math.min(most, Math.ceil(material.length / cell) + 1 - first));
      const block = blocks.get(`${first} ${name}`) ?? { material, cells: { cell, first, count }, uses: [] };
      block.uses.push({ part, origin: first - lead });
      blocks.set(`${first} ${name}`, block);
    }
  }
  return blocks.size * most * cell > length * MOST_MATERIAL ? undefined : [...blocks.values()];
}

/** A kind of level: what tells it from others in the cache, and how it is found. */
export interface Meter {
  key: object;
  measure(read: Reader, cells: Cells): Promise<Float32Array>;
}

export function getBlockLevels({ material, cells }: Block, meter: Meter, { version, build }: AudioPlan, pcm: PcmCache) {
  const inputs = { ...meter.key, version, build, raw: pcm.raw, material, cells };
  return getLevels(inputs, async () => meter.measure(await pcm.material(material), cells), pcm.context);
}
