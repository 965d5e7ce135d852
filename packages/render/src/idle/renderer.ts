import { type Format, factsOfOutput, outputOf, type Timeline } from '#core';
import { getRenderLufs } from '../analysis/render-loudness.js';
import { DiskCache } from '../cache/disk-cache.js';
import { SpareRoom } from '../cache/spare-room.js';
import { type ContextOptions, contextRunner } from '../context.js';
import { render } from '../output/render.js';
import { SharedChunks } from './chunks.js';

export interface IdleRendererOptions extends ContextOptions {
  /** The `scratchFolder` of the `IdleProcess` that this runs in. */
  scratchFolder: string;
  /** Fails at the first thing that the cache lacks, and so makes nothing. */
  cachedOnly?: boolean;
}

/** Gives a function that caches all that an export needs, on this machine. Each call ends the one before it. */
export function createIdleRenderer({ scratchFolder, cachedOnly, ...options }: IdleRendererOptions) {
  const { cacheDir, cacheMaxBytes, jobs } = options;
  const [withContext, chunks] = [contextRunner(options), new SharedChunks(jobs)];
  const room = cachedOnly ? Number.NEGATIVE_INFINITY : cacheMaxBytes;
  let latest: AbortController | undefined;

  return async (timeline: Timeline, format: Format, signal?: AbortSignal): Promise<void> => {
    const output = outputOf(timeline, format);
    const own = new AbortController();
    latest?.abort();
    latest = own;
    if (!output.video) chunks.dropUnwanted();
    let cache: DiskCache | undefined;
    try {
      await withContext(signal ? AbortSignal.any([own.signal, signal]) : own.signal, async (usual) => {
        cache = new DiskCache(cacheDir, usual.signal, new SpareRoom(cacheDir, room, scratchFolder));
        const context = { ...usual, cache };
        await render(timeline, { format, executor: chunks.executor }, context);
        if (factsOfOutput(timeline, output).hasAudio) await getRenderLufs(timeline, format, context);
      });
    } finally {
      if (latest === own) chunks.dropUnwanted();
      await cache?.close(cacheMaxBytes);
    }
  };
}
