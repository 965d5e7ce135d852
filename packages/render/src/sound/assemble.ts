import { Ratio } from '#core';
import { fadeEdges } from './fade.js';
import type { Reader, Samples } from './pcm.js';
import type { Run } from './plan.js';
import { stretched } from './stretch.js';
import type { Shape } from './track.js';

/** Sound is held a block at a time, so memory does not grow with its length. */
const BLOCK = 16_384;

export function* blocksOf(read: Reader, from: number, length: number): Iterable<Samples> {
  for (let done = 0; done < length; done += BLOCK) yield read(from + done, Math.min(BLOCK, length - done));
}

/** The runs end to end. `readers` has one reader for each of the plan's sources. */
export function* assembled(runs: readonly Run[], readers: readonly Reader[], shape: Shape): Iterable<Samples> {
  const silence: Reader = (_, count) => new Float64Array(count * shape.channels);
  for (const run of runs) {
    const read = (run.source === null ? undefined : readers[run.source]) ?? silence;
    const blocks = Ratio.equal(run.speed, Ratio.ONE)
      ? blocksOf(read, run.from, run.length)
      : stretched(read, run, shape);
    let offset = 0;
    for (const block of blocks) {
      yield fadeEdges(block, offset, run, shape);
      offset += block.length / shape.channels;
    }
  }
}
