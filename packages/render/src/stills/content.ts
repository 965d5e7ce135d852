import type { Box, Timeline } from '#core';
import type { Workshop } from '../workshop.js';
import { decoded } from './decoded.js';
import { drawingFailed, drawStill, stillOf } from './draw.js';
import { type Raster, toRaster } from './raster.js';

/** Tells whether a pixel is further than `threshold` from the top-left one. Colour counts as far as it is opaque. */
function standingOut({ data, channels }: Raster, threshold: number): (at: number) => boolean {
  const alphaAt = (at: number) => (channels === 4 ? (data[at + 3] ?? 0) : 255);
  const shown = (at: number, alpha: number) => (data[at] ?? 0) * alpha;
  const [plain, most] = [alphaAt(0), threshold * 255];
  const [red, green, blue] = [shown(0, plain), shown(1, plain), shown(2, plain)];
  return (at) => {
    const alpha = alphaAt(at);
    return (
      Math.abs(shown(at, alpha) - red) > most ||
      Math.abs(shown(at + 1, alpha) - green) > most ||
      Math.abs(shown(at + 2, alpha) - blue) > most ||
      Math.abs(alpha - plain) > threshold
    );
  };
}

/** Reads each row inward from its ends, so the content itself costs next to nothing. */
export function contentOf(raster: Raster, threshold: number): Box | null {
  const { width, height, channels } = raster;
  const standsOut = standingOut(raster, threshold);
  let [left, right, top, bottom] = [width, -1, height, -1];
  for (let y = 0; y < height; y++) {
    const row = y * width * channels;
    let [first, last] = [0, width - 1];
    while (first < width && !standsOut(row + first * channels)) first++;
    if (first === width) continue;
    while (last > right && !standsOut(row + last * channels)) last--;
    [left, right, top, bottom] = [Math.min(left, first), Math.max(right, last), Math.min(top, y), y];
  }
  return bottom < 0 ? null : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** The box inside a still's plain or transparent border, or null if all is plain. `threshold` is in levels of 255. */
export function stillContent(timeline: Timeline, threshold: number, workshop: Workshop): Promise<Box | null> {
  const { source, steps } = stillOf(timeline);
  const pixels = () =>
    steps.length === 0 ? decoded(source, workshop) : drawStill(source, steps, workshop).then(toRaster);
  return workshop.pool.run(async () => contentOf(await pixels(), threshold)).catch(drawingFailed);
}
