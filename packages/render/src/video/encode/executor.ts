import { CutlogError, Ratio } from '#core';
import type { CacheKey } from '../../cache/cache.js';
import type { RenderContext } from '../../context.js';
import type { Finished } from '../../ffmpeg/run.js';
import { readSampleTable } from '../../formats/mp4/sample-table.js';
import type { Chunk } from '../plan/plan.js';
import { MAX_BATCH } from './batch.js';
import { createBatcher } from './batcher.js';
import { checkFrames } from './check.js';
import { chunkCommand, threadsOf } from './command.js';

export interface ChunkTask {
  chunk: Chunk;
  cacheKey: CacheKey;
  /** Where the file is to be written. */
  path: string;
  onFrames(frames: number): void;
}

export interface MadeChunk {
  /** False if it was found somewhere. */
  encoded: boolean;
  warning?: string;
}

/** Makes the chunks that one call misses in its cache. It stops when the context's signal fires. */
export interface ChunkExecutor {
  /** How many chunks it should be asked for at once. */
  concurrency: number;
  /** Writes a file that has been checked. */
  make(task: ChunkTask): Promise<MadeChunk>;
}

export type CreateExecutor = (context: RenderContext) => ChunkExecutor;

/**
 * What decoders say of broken bytes, which they conceal as a player would. Their complaints of missing references
 * are left out, and so is `-xerror`, because a seek in a sound file causes those too.
 */
const DAMAGE =
  /error while decoding MB|Error at MB|Invalid NAL unit size|tex damaged|cu_qp_delta|Failed to decode frame/;

const startOf = ({ source, window }: Chunk) => `${(window.from / Ratio.toNumber(source.rate)).toFixed(2)} s`;

export const damageWarning = (chunk: Chunk): string =>
  `A source is damaged after ${startOf(chunk)} of its own time; frames there may be smeared or held`;

/** Encodes on this machine. */
export function createLocalExecutor(context: RenderContext): ChunkExecutor {
  const draw = createBatcher(context);
  return {
    // For each job's batch and its next, which is then ready when the encoder ends.
    concurrency: 2 * MAX_BATCH * context.pool.jobs,
    async make({ chunk, path, onFrames }) {
      const { window, encoding, frames } = chunk;
      const from = startOf(chunk);
      let damaged = false;
      const check = ({ messages }: Finished) => {
        damaged ||= messages.some((line) => DAMAGE.test(line));
        const expected = { ...encoding, frames, rotation: encoding.seam?.rotation };
        checkFrames(`The chunk from ${from} of the source`, readSampleTable(path), expected);
      };
      const threaded = threadsOf(chunk) > 1;
      const attempt = (job: Chunk) => draw({ job, command: chunkCommand(job), path, check, onFrames, threaded });
      await attempt(chunk).catch((error: unknown) => {
        if (!(damaged && window.steady && error instanceof CutlogError && error.code === 'RENDER_FAILED')) throw error;
        // The decoder lost frames, so those before them are held, as at a variable rate.
        return attempt({ ...chunk, window: { ...window, steady: false } });
      });
      return { encoded: true, warning: damaged ? damageWarning(chunk) : undefined };
    },
  };
}
