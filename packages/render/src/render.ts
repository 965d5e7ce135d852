import { CutlogError, type Output, outputOf, type Timeline } from '#core';
import type { Entry } from './cache/cache.js';
import { renderVideo } from './join/video.js';
import type { Rendered, RenderOptions } from './renderer.js';
import { renderSound } from './sound/render.js';
import { renderStill } from './stills/render.js';
import type { Workshop } from './workshop.js';

interface Made {
  entry: Entry<unknown>;
  frames: number;
  framesEncoded: number;
  framesCopied?: number;
}

async function make(timeline: Timeline, output: Output, how: RenderOptions, workshop: Workshop): Promise<Made> {
  const { video, image } = output;
  if (video && timeline.canvas) {
    return renderVideo(
      timeline,
      { ...output, encoding: { ...video, size: timeline.canvas } },
      how.onProgress,
      workshop,
    );
  }
  if (!image) {
    const report = (fraction: number) => how.onProgress?.({ fraction, framesDone: 0, framesTotal: 0 });
    return { entry: await renderSound(timeline, output, workshop, report), frames: 0, framesEncoded: 0 };
  }
  const entry = await renderStill(timeline, output, workshop);
  return { entry, frames: 1, framesEncoded: entry.made ? 1 : 0 };
}

function checkBytes(bytes: number, { maxBytes }: Output): void {
  if (maxBytes === null || bytes <= maxBytes) return;
  throw new CutlogError('LIMIT_EXCEEDED', `transcode.maxBytes is ${maxBytes}, and the render has ${bytes} bytes`, {
    hint: 'Raise `crf` or lower `quality`, resize, or shorten the piece',
    details: { limit: 'maxBytes', most: maxBytes, value: bytes },
  });
}

/** A timeline as one file in the cache. */
export async function render(timeline: Timeline, how: RenderOptions, workshop: Workshop): Promise<Rendered> {
  const output = outputOf(timeline, how.format);
  const { entry, frames, framesEncoded, framesCopied = 0 } = await make(timeline, output, how, workshop);
  const { path, sha256, bytes } = entry;
  checkBytes(bytes, output);
  workshop.cache.lend(entry);
  how.onProgress?.({ fraction: 1, framesDone: frames, framesTotal: frames });
  const framesReused = frames - framesEncoded - framesCopied;
  return { path, sha256, bytes, stats: { framesEncoded, framesCopied, framesReused } };
}
