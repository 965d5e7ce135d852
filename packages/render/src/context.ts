import { setMaxListeners } from 'node:events';
import { throwIfAborted } from '#core';
import type { Cache } from './cache/cache.js';
import { DiskCache } from './cache/disk-cache.js';
import { createPool, type Pool } from './runtime/pool.js';
import { explained } from './runtime/storage-failure.js';
import type { StepFilter } from './types/filter.js';

export interface ContextOptions {
  cacheDir: string;
  cacheMaxBytes: number;
  /** How many encoders run at once. It never changes a byte of the result. */
  jobs: number;
  /** How many more may, where that leaves none waiting. */
  spareJobs?: number;
  /** Where the stored file with this hash is. */
  sourcePath(sha256: string): string;
  /** Users' filters, by step type. */
  filters: ReadonlyMap<string, StepFilter>;
}

/** What every part of one call to the renderer works with. */
export interface RenderContext extends Pick<ContextOptions, 'sourcePath' | 'filters'> {
  /** Whatever is taken from it stays on disk until the call ends. */
  cache: Cache;
  /** Shared with the renderer's other calls. Tasks still queued when this call ends never start. */
  pool: Pool;
  /** Fires when the caller aborts and when the call ends, so one failure stops all the work beside it. */
  signal?: AbortSignal;
}

export type WithContext = <Result>(
  signal: AbortSignal | undefined,
  work: (context: RenderContext) => Promise<Result>,
) => Promise<Result>;

const ATTEMPTS = 3;

/** Gives a function that runs each call in a new context, and runs it again if the cache is deleted meanwhile. */
export function contextRunner({ cacheDir, cacheMaxBytes, jobs, spareJobs, ...given }: ContextOptions): WithContext {
  const shared = createPool(jobs, spareJobs);
  return async (callerSignal, work) => {
    for (let attempt = 1; ; attempt++) {
      throwIfAborted(callerSignal);
      const ending = new AbortController();
      const { signal } = ending;
      const end = () => ending.abort();
      setMaxListeners(0, signal);
      callerSignal?.addEventListener('abort', end);
      const cache = new DiskCache(cacheDir, signal);
      const either = (own?: AbortSignal) => (own ? AbortSignal.any([signal, own]) : signal);
      const pool: Pool = { jobs, run: (task, how) => shared.run(task, { ...how, signal: either(how?.signal) }) };
      try {
        return await work({ cache, pool, signal, ...given });
      } catch (error) {
        throwIfAborted(callerSignal);
        if (attempt === ATTEMPTS || !cache.hasLostFiles()) throw explained(error, cacheDir);
      } finally {
        callerSignal?.removeEventListener('abort', end);
        end();
        await cache.close(cacheMaxBytes);
      }
    }
  };
}

export function urgently({ pool, ...context }: RenderContext): RenderContext {
  return { ...context, pool: { jobs: pool.jobs, run: (task, how) => pool.run(task, { ...how, urgent: true }) } };
}

/** Enough to read sources and to cache what is made of them. */
export type FileContext = Pick<RenderContext, 'cache' | 'sourcePath' | 'signal'>;
