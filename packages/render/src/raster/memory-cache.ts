import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { canonical, type Size } from '#core';
import type { FileContext } from '../context.js';
import type { Raster } from '../types/raster.js';
import { openStill, type StillSource } from './decode.js';
import { toRaster } from './raster.js';

const MOST_PIXELS = 25_000_000;

const rasters = new LRUCache<string, Raster>({ maxSize: 128 << 20, sizeCalculation: ({ data }) => data.length });

/** Pixels that are kept in memory while there is room. They are shared, and must not be changed. */
export async function getOrCreateRaster(inputs: unknown, make: () => Promise<Raster>): Promise<Raster> {
  const key = canonical(inputs);
  const raster = rasters.get(key) ?? (await make());
  rasters.set(key, raster);
  return raster;
}

/** Which stored copy of a source is read. Pixels from a damaged one must not outlast its replacement. */
export function copyOf({ sha256 }: Pick<StillSource, 'sha256'>, { sourcePath }: FileContext): number[] {
  const { ino, birthtimeMs } = statSync(sourcePath(sha256));
  return [ino, birthtimeMs];
}

export const isWorthCaching = ({ size, format }: StillSource & { size: Size }): boolean =>
  format !== 'svg' && size.width * size.height <= MOST_PIXELS;

/** A whole still, upright and in sRGB. */
export const decodeWhole = (source: StillSource, files: FileContext): Promise<Raster> =>
  getOrCreateRaster([source, copyOf(source, files)], async () => toRaster(await openStill(source, files)));
