import type { Sharp, SharpOptions } from 'sharp';
import type { Box } from '#core';
import type { Raster } from '../types/raster.js';

/** How many levels of a 16-bit sample make one of an 8-bit sample. */
export const DEEP_LEVELS = 257;

/** Importing sharp takes a tenth of a second, which a project without stills never pays. */
export async function loadSharp() {
  const { default: sharp } = await import('sharp');
  // Its cache would keep files open, which Windows then cannot delete, and whose space no system frees.
  sharp.cache({ files: 0 });
  return sharp;
}

/** Sizes are checked against Cutlog's own limits, which are above sharp's. */
export const ANY_SIZE: SharpOptions = { limitInputPixels: false };

/** A view of the samples. Only one of 8 bits rounds and clamps what is written to it. */
export function samplesOf({ data: { buffer, byteOffset, length }, deep }: Raster): Uint8ClampedArray | Uint16Array {
  return deep ? new Uint16Array(buffer, byteOffset, length / 2) : new Uint8ClampedArray(buffer, byteOffset, length);
}

export const bytesPerPixel = ({ channels, deep }: Pick<Raster, 'channels' | 'deep'>): number =>
  channels * (deep ? 2 : 1);

export async function toRaster(image: Sharp, deep = false): Promise<Raster> {
  const { data, info } = await image
    .toColourspace(deep ? 'rgb16' : 'srgb')
    .raw({ depth: deep ? 'ushort' : 'uchar' })
    .toBuffer({ resolveWithObject: true });
  // After `greyscale()`, raw output is one channel even where there is alpha; a PNG keeps both.
  if (info.channels < 3) return toRaster((await loadSharp())(await image.png().toBuffer(), ANY_SIZE), deep);
  return { data, width: info.width, height: info.height, channels: info.channels === 4 ? 4 : 3, deep };
}

export async function fromRaster(raster: Raster): Promise<Sharp> {
  const { data, width, height, channels, deep } = raster;
  const image = (await loadSharp())(deep ? samplesOf(raster) : data, { ...ANY_SIZE, raw: { width, height, channels } });
  return deep ? image.toColourspace('rgb16') : image;
}

/** Runs a chain and starts a new one from its result, because sharp does a chain's operations in an order of its own. */
export const restartChain = async (image: Sharp, deep = false): Promise<Sharp> =>
  fromRaster(await toRaster(image, deep));

/** Replaces a part of `whole` with `part`, or with a box of it. Both have as many channels and bits. */
export function paste(
  part: Raster,
  whole: Raster,
  { x, y }: Pick<Box, 'x' | 'y'>,
  box: Box = { x: 0, y: 0, width: part.width, height: part.height },
): void {
  const pixel = bytesPerPixel(part);
  for (let line = 0; line < box.height; line++) {
    const from = ((box.y + line) * part.width + box.x) * pixel;
    part.data.copy(whole.data, ((y + line) * whole.width + x) * pixel, from, from + box.width * pixel);
  }
}

/**
 * Lays `over` on a frame with as many bits.
 * sharp's `composite` takes the whole frame through floating point, which is slow and alters half-clear pixels.
 */
export function blend(over: Raster, frame: Raster, { x, y }: Pick<Box, 'x' | 'y'>): void {
  const [top, data] = [samplesOf(over), samplesOf(frame)];
  const [{ channels }, full] = [frame, frame.deep ? 0xffff : 0xff];
  for (let row = 0, from = 0; row < over.height; row++) {
    let to = ((y + row) * frame.width + x) * channels;
    for (let column = 0; column < over.width; column++, from += over.channels, to += channels) {
      const above = over.channels === 4 ? (top[from + 3] ?? 0) : full;
      if (above === 0) continue;
      const below = ((channels === 4 ? (data[to + 3] ?? 0) : full) * (full - above)) / full;
      for (let channel = 0; channel < 3; channel++) {
        const sum = (top[from + channel] ?? 0) * above + (data[to + channel] ?? 0) * below;
        data[to + channel] = Math.round(sum / (above + below));
      }
      if (channels === 4) data[to + 3] = Math.round(above + below);
    }
  }
}
