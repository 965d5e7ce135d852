import type { Box, Timeline } from '#core';
import type { RenderContext } from '../context.js';
import { decodeWhole, isWorthCaching } from '../raster/memory-cache.js';
import { toRaster } from '../raster/raster.js';
import type { Raster } from '../types/raster.js';
import { drawingFailed, drawStill, stillOf } from './draw.js';

/**
 * How many of `most` pixels, from byte `start` on and `stride` bytes apart, are within `threshold` of the top-left one.
 * Colour counts as far as it is opaque.
 */
function plainRun({ data, channels }: Raster, threshold: number, start: number, stride: number, most: number): number {
  const hasAlpha = channels === 4;
  const plain = hasAlpha ? (data[3] ?? 0) : 255;
  const red = (data[0] ?? 0) * plain;
  const green = (data[1] ?? 0) * plain;
  const blue = (data[2] ?? 0) * plain;
  const limit = Math.floor(threshold * 255);
  let count = 0;
  for (let at = start; count < most; at += stride, count++) {
    const alpha = hasAlpha ? (data[at + 3] ?? 0) : 255;
    const toRed = (data[at] ?? 0) * alpha - red;
    const toGreen = (data[at + 1] ?? 0) * alpha - green;
    const toBlue = (data[at + 2] ?? 0) * alpha - blue;
    if ((toRed | toGreen | toBlue) === 0 && alpha === plain) continue;
    if (Math.max(Math.abs(toRed), Math.abs(toGreen), Math.abs(toBlue), Math.abs(alpha - plain) * 255) > limit) break;
  }
  return count;
}

/** JPEG's blocks spread an edge over this many pixels of the backdrop beside it. */
const RIPPLE = 24;

/** Reads each row inward from its ends, so the content itself costs next to nothing. */
export function contentOf(raster: Raster, threshold: number): Box | null {
  const { data, width, height, channels } = raster;
  const rowBytes = width * channels;
  const blank = Buffer.alloc(rowBytes, data.subarray(0, channels));
  // Most backdrops are of exactly one colour, and comparing bytes finds that far sooner.
  const exactRun = (start: number, pixels: number) =>
    pixels > 0 && blank.compare(data, start, start + pixels * channels, 0, pixels * channels) === 0 ? pixels : 0;
  let [left, right, top, bottom] = [width, 0, height, 0];
  for (let y = 0, row = 0; y < height; y++, row += rowBytes) {
    const before = exactRun(row, width) || exactRun(row, left - RIPPLE);
    const first = before + plainRun(raster, threshold, row + before * channels, channels, width - before);
    if (first === width) continue;
    const end = width - exactRun(row + (right + RIPPLE) * channels, width - right - RIPPLE);
    right = end - plainRun(raster, threshold, row + (end - 1) * channels, -channels, end - right);
    [left, top, bottom] = [Math.min(left, first), Math.min(top, y), y + 1];
  }
  return bottom === 0 ? null : { x: left, y: top, width: right - left, height: bottom - top };
}

/** The box inside a still's plain or transparent border, or null if all is plain. `threshold` is in levels of 255. */
export function findStillContent(timeline: Timeline, threshold: number, context: RenderContext): Promise<Box | null> {
  const { source, steps } = stillOf(timeline);
  const pixels = () =>
    steps.length === 0 ? decodeWhole(source, context) : drawStill(source, steps, context).then(toRaster);
  const light = steps.length === 0 && isWorthCaching(source);
  return context.pool.run(async () => contentOf(await pixels(), threshold), { light }).catch(drawingFailed);
}
