import type { Cache } from './cache/cache.js';
import type { Pool } from './pool.js';
import type { RendererOptions } from './renderer.js';

/** What every part of one call to the renderer works with. */
export interface Workshop extends Pick<RendererOptions, 'sourcePath' | 'filters'> {
  /** Whatever is taken from it stays on disk until the call ends. */
  cache: Cache;
  pool: Pool;
  signal?: AbortSignal;
}
