import { checkNotBlank, excerptOf, finished, lengthOf, type Output, outputOf, secondsOf, type Timeline } from '#core';
import { bytesIn, encodeSoundTracks, planSoundTracks, renderSound, versionsLeftOut } from '../audio/encode/tracks.js';
import type { Entry } from '../cache/cache.js';
import type { RenderContext } from '../context.js';
import { renderStill } from '../still/render.js';
import type { Metadata } from '../types/metadata.js';
import type { EncodeReason, Progress, Rendered, RenderOptions } from '../types/requests.js';
import type { CreateExecutor } from '../video/encode/executor.js';
import { renderAnimation } from './animation/render.js';
import { type Attempt, fitBytes } from './fit-bytes.js';
import { planMetadata } from './metadata.js';
import { soundFileMux } from './sound-file.js';
import { renderVideo } from './video.js';

interface Options extends RenderOptions {
  executor?: CreateExecutor;
}

interface Made {
  entry: Entry<unknown>;
  frames: number;
  framesEncoded: number;
  framesCopied?: number;
  reasons?: EncodeReason[];
  warnings?: string[];
}

/** A render may take several tries to fit, and each starts again from nothing. */
function neverFalling(listener: RenderOptions['onProgress']): RenderOptions['onProgress'] {
  let furthest = 0;
  return (progress: Progress) => {
    if (progress.fraction < furthest) return;
    furthest = progress.fraction;
    listener?.(progress);
  };
}

async function make(
  timeline: Timeline,
  output: Output,
  how: Options & { metadata: Metadata },
  context: RenderContext,
): Promise<Made> {
  const { video, animation, audio, image, maxBytes } = output;
  const [{ canvas: size }, { range, metadata, executor }, onProgress] = [timeline, how, neverFalling(how.onProgress)];
  const shown = range ? excerptOf(timeline, output, range) : timeline;
  if (video && size) {
    const attempt = ({ crf, bitRate }: Attempt) =>
      renderVideo(
        timeline,
        { ...output, encoding: { ...video, crf, size } },
        { onProgress, range, bitRate, metadata, executor },
        context,
      );
    const bytesAt = async (bitRate?: number) => {
      const tracks = await planSoundTracks(timeline, output, context, { range, bitRate });
      return bytesIn(await encodeSoundTracks(tracks, context));
    };
    const sound = audio ? { seconds: secondsOf(lengthOf(shown.clips), shown.rate), bytesAt } : undefined;
    return fitBytes(maxBytes, video.crf, attempt, sound);
  }
  if (animation && size) {
    const format = output.format === 'gif' ? 'gif' : 'webp';
    const attempt = ({ crf }: Attempt) =>
      renderAnimation(shown, { ...animation, crf, format, size }, onProgress, context);
    return fitBytes(maxBytes, animation.crf, attempt);
  }
  if (!image) {
    const report = (fraction: number) => how.onProgress?.({ fraction, framesDone: 0, framesTotal: 0 });
    const mux = soundFileMux(timeline, output.format, metadata, context);
    const entry = await renderSound(timeline, output, context, report, { range, mux });
    return { entry, frames: 0, framesEncoded: 0, warnings: entry.warnings };
  }
  const entry = await renderStill(timeline, output, context);
  return { entry, frames: 1, framesEncoded: entry.made ? 1 : 0, warnings: entry.note };
}

/** A timeline as one file in the cache. */
export async function render(timeline: Timeline, how: Options, context: RenderContext): Promise<Rendered> {
  checkNotBlank(timeline, 'render');
  const output = outputOf(timeline, how.format);
  const whole = finished(timeline);
  const { metadata, warnings: leftOut } = await planMetadata(whole, output, how.range, context);
  const made = await make(whole, output, { ...how, metadata }, context);
  const { entry, frames, framesEncoded, framesCopied = 0, reasons = [] } = made;
  const warnings = [...(made.warnings ?? []), ...versionsLeftOut(whole, output), ...leftOut];
  const { path, sha256, bytes } = entry;
  context.cache.pinForUser(entry);
  how.onProgress?.({ fraction: 1, framesDone: frames, framesTotal: frames });
  const framesReused = frames - framesEncoded - framesCopied;
  return {
    path,
    sha256,
    bytes,
    stats: { framesEncoded, framesCopied, framesReused, reasons },
    ...(warnings.length > 0 && { warnings }),
  };
}
