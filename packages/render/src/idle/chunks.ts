import { setMaxListeners } from 'node:events';
import { copyFile } from 'node:fs/promises';
import { canonical } from '#core';
import type { RenderContext } from '../context.js';
import { createPool, type Pool } from '../runtime/pool.js';
import { type ChunkTask, type CreateExecutor, createLocalExecutor, type MadeChunk } from '../video/encode/executor.js';

/** How many missing chunks a render names at once. Those that are half made are among its first. */
const LOOK_AHEAD = 64;
/** The time that it takes to name them. */
const NAMING_MS = 100;

interface Running {
  made: Promise<MadeChunk>;
  /** Where later renders want a copy. */
  copies: string[];
  /** The signal of the last render to ask for it. */
  wantedBy: AbortSignal | undefined;
  stop(): void;
}

/** A call may have made it while it waited its turn. */
async function copyIfCached({ cacheKey, path }: ChunkTask, { cache }: RenderContext): Promise<MadeChunk | undefined> {
  const entry = await cache.find<MadeChunk>(cacheKey);
  if (entry) await copyFile(entry.path, path);
  return entry?.note;
}

/**
 * Chunks that outlive the render that started them, if the next one needs them too.
 * Each has a process of its own, so that dropping one costs no other.
 */
export class SharedChunks {
  readonly #running = new Map<string, Running>();
  readonly #pool: Pool;

  constructor(jobs: number) {
    this.#pool = createPool(jobs);
  }

  readonly executor: CreateExecutor = (context) => {
    setTimeout(() => context.signal?.aborted || this.dropUnwanted(), NAMING_MS).unref();
    const make = async (task: ChunkTask) =>
      (await this.#takeOver(task, context)) ??
      this.#pool.run(async () => (await copyIfCached(task, context)) ?? this.#start(task, context), {
        signal: context.signal,
      });
    return { concurrency: LOOK_AHEAD, make };
  };

  /** Stops those whose renders have all ended. */
  dropUnwanted(): void {
    for (const [key, { wantedBy, stop }] of this.#running) {
      if (!wantedBy?.aborted) continue;
      this.#running.delete(key);
      stop();
    }
  }

  async #takeOver({ cacheKey, path }: ChunkTask, { signal }: RenderContext): Promise<MadeChunk | undefined> {
    const running = this.#running.get(canonical([cacheKey]));
    if (!running) return undefined;
    running.wantedBy = signal;
    running.copies.push(path);
    return running.made.catch(() => undefined);
  }

  #start(task: ChunkTask, context: RenderContext): Promise<MadeChunk> {
    const [key, own, copies] = [canonical([task.cacheKey]), new AbortController(), [] as string[]];
    setMaxListeners(0, own.signal);
    const make = async () => {
      try {
        const made = await createLocalExecutor({ ...context, signal: own.signal }).make(task);
        for (const copy of copies) await copyFile(task.path, copy);
        return made;
      } finally {
        if (!own.signal.aborted) this.#running.delete(key);
      }
    };
    const made = make();
    this.#running.set(key, { made, copies, wantedBy: context.signal, stop: () => own.abort() });
    return made;
  }
}
