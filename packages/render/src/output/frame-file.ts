import { writeFile } from 'node:fs/promises';
import type { Ticks, Timeline } from '#core';
import type { RenderContext } from '../context.js';
import { ANY_SIZE, loadSharp } from '../raster/raster.js';
import { stillTools } from '../still/render.js';
import type { Rendered } from '../types/requests.js';
import { drawPictureAt } from './picture-at.js';

const VERSION = 1;
const ENCODINGS = {
  jpeg: { quality: 92, chromaSubsampling: '4:4:4' },
  png: {},
  webp: { quality: 92, smartSubsample: true },
};

export type FrameFormat = keyof typeof ENCODINGS;

/** One frame of a video as a picture file of its full size, with no metadata. */
export async function renderFrame(
  timeline: Timeline,
  tick: Ticks,
  format: FrameFormat,
  context: RenderContext,
): Promise<Rendered> {
  const frame = await drawPictureAt(timeline, tick, context);
  const inputs = { version: VERSION, tools: await stillTools(), frame: frame.sha256 };
  const entry = await context.cache.getOrCreate({ kind: 'frames', extension: format, inputs }, async (draft) => {
    const picture = (await loadSharp())(frame.path, ANY_SIZE);
    await writeFile(draft, await picture.toFormat(format, ENCODINGS[format]).toBuffer());
  });
  context.cache.pinForUser(entry);
  const { path, sha256, bytes, made } = entry;
  const stats = { framesEncoded: made ? 1 : 0, framesCopied: 0, framesReused: made ? 0 : 1, reasons: [] };
  return { path, sha256, bytes, stats };
}
