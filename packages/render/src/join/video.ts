import { conformRate, lengthOf, type Output, type Timeline } from '#core';
import { type KeyedChunk, keyed, obtainChunk } from '../picture/chunks.js';
import { type Encoding, planChunks } from '../picture/plan.js';
import { shotsOf } from '../picture/shots.js';
import { inLanes } from '../pool.js';
import { progressMeter } from '../progress.js';
import type { RenderOptions } from '../renderer.js';
import { encodeScore, scoreOf } from '../sound/render.js';
import type { Workshop } from '../workshop.js';
import { join } from './join.js';
import { keptMetadata } from './metadata.js';

/** Raise it when the same parts are joined into other bytes. */
const VERSION = 1;

/** The finished file of a video: from the cache, or joined from its sound and chunks, of which the missing are made. */
export async function renderVideo(
  timeline: Timeline,
  output: Output & { encoding: Encoding },
  onProgress: RenderOptions['onProgress'],
  workshop: Workshop,
) {
  const { format, encoding, audio, keepMetadata } = output;
  const { clips } = conformRate(timeline, encoding.rate);
  const frames = lengthOf(clips);
  const chunks = await keyed(planChunks(await shotsOf(clips, workshop), encoding), encoding, workshop);
  const score = audio && (await scoreOf(timeline, output, workshop));
  const tagsOf = keepMetadata && !timeline.origin.conform.standIn ? timeline.origin.sha256 : null;
  const inputs = {
    version: VERSION,
    chunks: chunks.map(({ recipe }) => recipe.inputs),
    score,
    tagsOf,
  };

  let framesEncoded = 0;
  const meterFor = progressMeter(frames, onProgress);
  const partOf = async (keyedChunk: KeyedChunk) => {
    const { frames } = keyedChunk.chunk;
    const onFrames = meterFor(frames);
    const { path, made } = await obtainChunk(keyedChunk, onFrames, workshop);
    if (made) framesEncoded += frames;
    onFrames(frames);
    return { path, frames };
  };
  const entry = await workshop.cache.obtain({ shelf: 'renders', extension: format, inputs }, async (path) => {
    const [sound, metadata, parts] = await Promise.all([
      score && encodeScore(score, workshop),
      tagsOf ? keptMetadata(workshop.sourcePath(tagsOf), workshop.signal) : undefined,
      // One lane more than there are jobs, so that the next chunk is ready when an encoder ends.
      inLanes(workshop.pool.jobs + 1, chunks, partOf),
    ]);
    await join({ format, encoding, frames, parts, sound: sound?.path, metadata }, path, workshop);
  });
  return { entry, frames, framesEncoded };
}
