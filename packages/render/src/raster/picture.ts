import { writeFile } from 'node:fs/promises';
import type { Sharp } from 'sharp';
import type { Box, Size } from '#core';
import type { FileContext } from '../context.js';
import type { Picture } from '../types/filter.js';
import type { Raster } from '../types/raster.js';
import { openStill, stillSourceOf } from './decode.js';
import { copyOf, getOrCreateRaster } from './memory-cache.js';
import { ANY_SIZE, bytesPerPixel, fromRaster, loadSharp, paste, restartChain, samplesOf, toRaster } from './raster.js';

/** The part of a box that lies on a canvas, if any does. */
export function clipped({ x, y, width, height }: Box, canvas: Size): Box | undefined {
  const [left, top] = [Math.max(0, x), Math.max(0, y)];
  const [right, bottom] = [Math.min(canvas.width, x + width), Math.min(canvas.height, y + height)];
  return right > left && bottom > top ? { x: left, y: top, width: right - left, height: bottom - top } : undefined;
}

async function open(content: Picture['content'], files: FileContext, deep: boolean): Promise<Sharp> {
  if ('svg' in content) return (await loadSharp())(Buffer.from(content.svg), { ...ANY_SIZE, unlimited: true });
  const source = stillSourceOf(content);
  const image = await openStill(source, files);
  // sharp turns a photo after scaling it, which can shift it by a pixel.
  return source.turned ? restartChain(image, deep) : image;
}

async function paint(
  { content, canvas, box, opacity, cover }: Picture,
  files: FileContext,
  deep = false,
): Promise<Raster> {
  const layout = { ...canvas, channels: 4, deep } as const;
  const raster: Raster = { ...layout, data: Buffer.alloc(canvas.width * canvas.height * bytesPerPixel(layout)) };
  const shown = clipped(box, canvas);
  if (!shown) return raster;
  const part = { left: shown.x - box.x, top: shown.y - box.y, width: shown.width, height: shown.height };
  const scaled = (await open(content, files, deep))
    .resize(box.width, box.height, { fit: cover ? 'cover' : 'fill' })
    .extract(part);
  paste(await toRaster(scaled.ensureAlpha(), deep), raster, shown);
  const data = samplesOf(raster);
  for (let at = 3; opacity < 1 && at < data.length; at += 4) data[at] = Math.round((data[at] ?? 0) * opacity);
  return raster;
}

/** A picture's pixels. A watermark that goes on many photos is drawn once. */
export function drawPicture(picture: Picture, files: FileContext, deep = false): Promise<Raster> {
  const copy = 'svg' in picture.content ? null : copyOf(picture.content, files);
  return getOrCreateRaster({ picture, copy, deep }, () => paint(picture, files, deep));
}

/** Gives each unseen pixel the colour of the seen ones that share its 4:2:0 sample, which it would otherwise dull. */
function bleed({ data, width, height }: Raster): void {
  const square = [0, 4, width * 4, width * 4 + 4];
  for (let y = 0; y + 1 < height; y += 2) {
    for (let corner = y * width * 4, end = corner + (width - 1) * 4; corner < end; corner += 8) {
      let strongest = corner;
      for (const offset of square) {
        if ((data[corner + offset + 3] ?? 0) > (data[strongest + 3] ?? 0)) strongest = corner + offset;
      }
      for (const offset of square) {
        if (data[corner + offset + 3] === 0) data.copyWithin(corner + offset, strongest, strongest + 3);
      }
    }
  }
}

/** The path of a picture as a PNG in the cache. */
export async function getPictureFile(picture: Picture, files: FileContext): Promise<string> {
  const { versions } = await loadSharp();
  const cacheKey = { kind: 'pictures', extension: 'png', inputs: { picture, versions } };
  const entry = await files.cache.getOrCreate(cacheKey, async (path) => {
    const raster = await paint(picture, files);
    bleed(raster);
    await writeFile(path, await (await fromRaster(raster)).png({ compressionLevel: 1 }).toBuffer());
  });
  return entry.path;
}
