import type { Filter } from '../filter.js';

/** One part of a grade, written for both kinds of picture side by side so that they stay alike. */
export interface Pass {
  filters(): Filter[];
  /** Changes sRGB pixels in place. Each starts `stride` bytes after the last. */
  paint(pixels: Uint8ClampedArray, stride: number): void;
}

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** Passes each channel through its own curve, from and to 0..255. */
export function paintCurves(curve: (value: number, channel: 0 | 1 | 2) => number): Pass['paint'] {
  const tables = ([0, 1, 2] as const).map((channel) =>
    Uint8ClampedArray.from({ length: 256 }, (_, value) => curve(value, channel)),
  );
  return (pixels, stride) => {
    for (const [channel, table] of tables.entries()) {
      for (let at = channel; at < pixels.length; at += stride) pixels[at] = table[pixels[at] ?? 0] ?? 0;
    }
  };
}
