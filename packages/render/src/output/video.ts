import { conformRate, excerptOf, finishOf, lengthOf, type Output, type Timeline } from '#core';
import { encodeSoundTracks, planSoundTracks, type SoundOptions, warningsIn } from '../audio/encode/tracks.js';
import type { RenderContext } from '../context.js';
import { getFingerprint } from '../ffmpeg/build.js';
import { mapConcurrently } from '../runtime/pool.js';
import { progressMeter } from '../runtime/progress.js';
import { keyOf, type Metadata } from '../types/metadata.js';
import type { RenderOptions } from '../types/requests.js';
import { createChunkMaker, type KeyedChunk, keyChunks } from '../video/encode/chunks.js';
import type { CreateExecutor } from '../video/encode/executor.js';
import { codecFor } from '../video/plan/codecs.js';
import { getPacketFilePath } from '../video/plan/copy/packet-file.js';
import { type Copy, type CopyLimits, findCopyableTracks, planPicture } from '../video/plan/copy/plan.js';
import { checkNarrowing, chooseFormat, flatteningIn, lossesIn } from '../video/plan/format.js';
import type { Encoding } from '../video/plan/plan.js';
import { resolveClips } from '../video/plan/resolve.js';
import { join } from './join.js';
import { reasonsFor } from './reasons.js';

/** Raise it when the same parts are joined into other bytes. */
const VERSION = 4;
const MOST_WARNINGS = 10;

interface VideoOptions extends Pick<RenderOptions, 'onProgress'>, SoundOptions {
  metadata: Metadata;
  executor?: CreateExecutor;
}

const identityOf = (part: KeyedChunk | Copy) =>
  'cacheKey' in part ? part.cacheKey.inputs : [part.copyable.packetFile, part.spans[0]?.tick, part.frames];

function copyLimitsOf(timeline: Timeline, { format }: Output, { projection }: Metadata): CopyLimits {
  // Few players turn a Matroska track, and ffmpeg would state the average of its frames' lengths as its rate.
  const isMovie = format === 'mp4' || format === 'mov';
  return {
    rotation: isMovie && !projection,
    heldFrames: isMovie && finishOf<{ fps: unknown }>(timeline, 'transcode').fps === undefined,
  };
}

/** The finished file of a video: from the cache, or joined from its sound and chunks, of which the missing are made. */
export async function renderVideo(
  timeline: Timeline,
  output: Output & { encoding: Encoding },
  { onProgress, metadata, executor, ...soundOptions }: VideoOptions,
  context: RenderContext,
) {
  const { format } = output;
  const { warnings: reductions, ...stored } = await chooseFormat(timeline, output.encoding, context);
  const encoding = { ...output.encoding, ...stored };
  const shown = soundOptions.range ? excerptOf(timeline, output, soundOptions.range) : timeline;
  const { clips } = conformRate(shown, encoding.rate);
  const frames = lengthOf(clips);
  const resolved = await resolveClips(clips, context, { working: encoding.working });
  const [copyables, soundTracks] = await Promise.all([
    findCopyableTracks(resolved, encoding, context, copyLimitsOf(timeline, output, metadata)),
    planSoundTracks(timeline, output, context, soundOptions),
    // Keying the chunks needs it, and it takes a process the first time.
    getFingerprint(context, { name: codecFor(encoding).encoder, kind: 'video' }),
  ]);
  const planned = planPicture(resolved, copyables, encoding);
  const plan = await keyChunks(planned, encoding, context);
  const inputs = {
    version: VERSION,
    build: await getFingerprint(context),
    rate: encoding.rate,
    picture: plan.map(identityOf),
    soundTracks,
    metadata: keyOf(metadata),
    // Its tags may be all that is left of it, and `purge` must find them.
    origin: timeline.origin.sha256,
  };

  let [framesEncoded, framesCopied] = [0, 0];
  const warnings = new Set<string>();
  const meterFor = progressMeter(frames, onProgress);
  const chunks = createChunkMaker(context, executor);
  const copyPart = async (copy: Copy) => {
    framesCopied += copy.frames;
    meterFor(copy.frames)(copy.frames);
    return { path: await getPacketFilePath(copy.copyable.packetFile, context), copy };
  };
  const encodePart = async (keyedChunk: KeyedChunk) => {
    const { frames } = keyedChunk.chunk;
    const onFrames = meterFor(frames);
    const { path, encoded, warning } = await chunks.getOrCreate(keyedChunk, onFrames);
    if (encoded) framesEncoded += frames;
    onFrames(frames);
    if (warning) warnings.add(warning);
    return { path };
  };
  const entry = await context.cache.getOrCreate({ kind: 'renders', extension: format, inputs }, async (path) => {
    const [sounds, parts] = await Promise.all([
      encodeSoundTracks(soundTracks, context),
      mapConcurrently(chunks.concurrency, plan, (part) => ('cacheKey' in part ? encodePart(part) : copyPart(part))),
    ]);
    await join({ format, encoding, frames, parts, sounds, metadata }, path, context);
    return [...[...warnings].sort().slice(0, MOST_WARNINGS), ...warningsIn(sounds)];
  });
  const allWarnings = [
    ...reductions,
    ...flatteningIn(timeline, encoding),
    ...(await checkNarrowing(timeline, encoding, context)),
    ...lossesIn(resolved, context, encoding.working),
    ...entry.note,
  ];
  const reasons = reasonsFor({ timeline, encoding, copyables, parts: planned });
  return {
    entry,
    frames,
    framesEncoded,
    framesCopied,
    reasons,
    warnings: allWarnings.length > 0 ? allWarnings : undefined,
  };
}
