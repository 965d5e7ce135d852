import { setImmediate } from 'node:timers/promises';
import type { BuiltInSteps } from '#core';
import { DEEP_LEVELS, samplesOf } from '../raster/raster.js';
import type { StepFilter } from '../types/filter.js';
import type { Raster } from '../types/raster.js';
import { inPlace } from './in-place.js';
import { LUMA } from './yuv.js';

const ROWS_PER_TURN = 256;
/** Luma is kept in whole numbers of this many to a level, which is several times as fast as in fractions. */
const FINE = 256;
const RED = Math.round(LUMA[0] * FINE);
const BLUE = Math.round(LUMA[2] * FINE);
const GREEN = FINE - RED - BLUE;
/** What the weights of nine opaque pixels add up to. */
const FULL_WEIGHT = 16 * 255;

/** One row's luma, and its sums across by 1, 2, 1: of opacity, and of luma as far as it is opaque. */
type Row = Record<'luma' | 'weight' | 'light', Int32Array | Float64Array>;

function readRow(raster: Raster, y: number, { luma, weight, light }: Row): void {
  const { width, channels } = raster;
  const data = samplesOf(raster);
  const deep = data instanceof Uint16Array;
  let weightBefore = 0;
  let lightBefore = 0;
  let weightHere = 0;
  let lightHere = 0;
  for (let x = 0, at = y * width * channels; x < width; x++, at += channels) {
    const value = RED * (data[at] ?? 0) + GREEN * (data[at + 1] ?? 0) + BLUE * (data[at + 2] ?? 0);
    const opacity = channels === 3 ? 255 : deep ? (data[at + 3] ?? 0) / DEEP_LEVELS : (data[at + 3] ?? 0);
    luma[x] = value;
    if (x > 0) {
      weight[x - 1] = weightBefore + 2 * weightHere + opacity;
      light[x - 1] = lightBefore + 2 * lightHere + opacity * value;
    }
    weightBefore = weightHere;
    lightBefore = lightHere;
    weightHere = opacity;
    lightHere = opacity * value;
  }
  weight[width - 1] = weightBefore + 2 * weightHere;
  light[width - 1] = lightBefore + 2 * lightHere;
}

function sharpenRow(raster: Raster, y: number, [above, here, below]: [Row, Row, Row], amount: number): void {
  const { width, channels } = raster;
  const pixels = samplesOf(raster).subarray(y * width * channels);
  const deep = pixels instanceof Uint16Array;
  const gain = amount / (FINE * FULL_WEIGHT);
  const { luma, weight, light } = here;
  const { weight: weightAbove, light: lightAbove } = above;
  const { weight: weightBelow, light: lightBelow } = below;
  for (let x = 0, at = 0; x < width; x++, at += channels) {
    const weights = (weightAbove[x] ?? 0) + 2 * (weight[x] ?? 0) + (weightBelow[x] ?? 0);
    const lights = (lightAbove[x] ?? 0) + 2 * (light[x] ?? 0) + (lightBelow[x] ?? 0);
    const detail = (luma[x] ?? 0) * weights - lights;
    if (detail === 0) continue;
    const change = Math.floor(detail * gain + 0.5) | 0;
    if (deep) {
      for (let to = at; to < at + 3; to++) pixels[to] = Math.min(Math.max((pixels[to] ?? 0) + change, 0), 0xffff);
      continue;
    }
    pixels[at] = (pixels[at] ?? 0) + change;
    pixels[at + 1] = (pixels[at + 1] ?? 0) + change;
    pixels[at + 2] = (pixels[at + 2] ?? 0) + change;
  }
}

/** For 8 bits without alpha, where every weight is known. This pair gives the same pixels in half the time. */
function readOpaqueRow({ data, width }: Raster, y: number, { luma }: Row): void {
  for (let x = 0, at = y * width * 3; x < width; x++, at += 3) {
    luma[x] = RED * (data[at] ?? 0) + GREEN * (data[at + 1] ?? 0) + BLUE * (data[at + 2] ?? 0);
  }
}

function sharpenOpaqueRow(raster: Raster, y: number, rows: [Row, Row, Row], amount: number): void {
  const { width } = raster;
  const pixels = samplesOf(raster).subarray(y * width * 3);
  const gain = amount / (FINE * FULL_WEIGHT);
  const [{ luma: above }, { luma: here }, { luma: below }] = rows;
  let luma = here[0] ?? 0;
  // These are sums down by 1, 2, 1. Beyond an edge it is the pixel's own luma, which adds no detail.
  let left = 4 * luma;
  let middle = (above[0] ?? 0) + 2 * luma + (below[0] ?? 0);
  for (let x = 1, at = 0; x <= width; x++, at += 3) {
    const next = x < width ? (here[x] ?? 0) : 0;
    const right = x < width ? (above[x] ?? 0) + 2 * next + (below[x] ?? 0) : 4 * luma;
    const detail = Math.imul(255, 16 * luma - left - 2 * middle - right);
    left = middle;
    middle = right;
    luma = next;
    if (detail === 0) continue;
    const change = Math.floor(detail * gain + 0.5) | 0;
    pixels[at] = (pixels[at] ?? 0) + change;
    pixels[at + 1] = (pixels[at + 1] ?? 0) + change;
    pixels[at + 2] = (pixels[at + 2] ?? 0) + change;
  }
}

/** An unsharp mask on luma alone, so edges get no coloured fringe. sharp's own works in Lab, and looks otherwise. */
export const sharpen: StepFilter<BuiltInSteps['sharpen']> = {
  video: ({ amount }) => [
    { name: 'unsharp', options: { luma_msize_x: 3, luma_msize_y: 3, luma_amount: amount, chroma_amount: 0 } },
  ],
  image: inPlace(async (raster, { amount }, { deep }) => {
    const [read, change] = raster.channels === 3 && !deep ? [readOpaqueRow, sharpenOpaqueRow] : [readRow, sharpenRow];
    const plane = () => new (deep ? Float64Array : Int32Array)(raster.width);
    const newRow = (): Row => ({ luma: plane(), weight: plane(), light: plane() });
    let [above, here, below] = [newRow(), newRow(), newRow()];
    read(raster, 0, here);
    read(raster, 0, below);
    for (let y = 0; y < raster.height; y++) {
      [above, here, below] = [here, below, above];
      read(raster, Math.min(y + 1, raster.height - 1), below);
      change(raster, y, [above, here, below], amount);
      if ((y + 1) % ROWS_PER_TURN === 0) await setImmediate();
    }
  }),
};
