import { setMaxListeners } from 'node:events';
import { throwIfAborted } from '#core';
import type { Cache } from './cache/cache.js';
import { CacheSession } from './cache/session.js';
import { createPool, type Pool } from './pool.js';
import type { RendererOptions } from './renderer.js';
import { explained } from './storage-failure.js';

/** What every part of one call to the renderer works with. */
export interface Workshop extends Pick<RendererOptions, 'sourcePath' | 'filters' | 'executor'> {
  /** Whatever is taken from it stays on disk until the call ends. */
  cache: Cache;
  /** Shared with the renderer's other calls. Tasks still queued when this call ends never start. */
  pool: Pool;
  /** Fires when the caller aborts and when the call ends, so one failure stops all the work beside it. */
  signal?: AbortSignal;
}

export type InWorkshop = <Result>(
  signal: AbortSignal | undefined,
  work: (workshop: Workshop) => Promise<Result>,
) => Promise<Result>;

const ATTEMPTS = 3;

/** Gives the function that runs one call in a workshop of its own. The work starts again if the cache is deleted under it. */
export function workshops({ cacheDir, cacheMaxBytes, jobs, spareJobs, ...given }: RendererOptions): InWorkshop {
  const shared = createPool(jobs, spareJobs);
  return async (callerSignal, work) => {
    for (let attempt = 1; ; attempt++) {
      throwIfAborted(callerSignal);
      const ending = new AbortController();
      const { signal } = ending;
      const end = () => ending.abort();
      setMaxListeners(0, signal);
      callerSignal?.addEventListener('abort', end);
      const cache = new CacheSession(cacheDir, signal);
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
