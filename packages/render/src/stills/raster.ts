import type { Sharp, SharpOptions } from 'sharp';
import type { Box, Size } from '#core';

/** Decoded 8-bit sRGB pixels, with or without alpha. */
export interface Raster extends Size {
  data: Buffer;
  channels: 3 | 4;
}

/** Importing sharp takes a tenth of a second, which a project without stills never pays. */
export const loadSharp = async () => (await import('sharp')).default;

/** Sizes are checked against Cutlog's own limits, which are above sharp's. */
export const ANY_SIZE: SharpOptions = { limitInputPixels: false };

export async function toRaster(image: Sharp): Promise<Raster> {
  const { data, info } = await image
    .toColourspace('srgb')
    .raw({ depth: 'uchar' })
    .toBuffer({ resolveWithObject: true });
  // After `greyscale()`, raw output is one channel even where there is alpha; a PNG keeps both.
  if (info.channels < 3) return toRaster((await loadSharp())(await image.png().toBuffer(), ANY_SIZE));
  return { data, width: info.width, height: info.height, channels: info.channels === 4 ? 4 : 3 };
}

export async function fromRaster({ data, ...raw }: Raster): Promise<Sharp> {
  return (await loadSharp())(data, { ...ANY_SIZE, raw });
}

/** Runs a chain and starts a new one from its result, because sharp does a chain's operations in an order of its own. */
export const settled = async (image: Sharp): Promise<Sharp> => fromRaster(await toRaster(image));

/** Replaces a part of `whole` with `part`, which has as many channels. */
export function paste(part: Raster, whole: Raster, { x, y }: Pick<Box, 'x' | 'y'>): void {
  const row = part.width * part.channels;
  for (let line = 0; line < part.height; line++) {
    part.data.copy(whole.data, ((y + line) * whole.width + x) * whole.channels, line * row, (line + 1) * row);
  }
}
