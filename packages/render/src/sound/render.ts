import { writeFile } from 'node:fs/promises';
import { CutlogError, conformRate, lengthOf, type Output, Ratio, type Timeline } from '#core';
import type { Entry } from '../cache/cache.js';
import { ffmpegBuild, fingerprintOf, requireOf } from '../ffmpeg/build.js';
import { type Input, runFfmpeg } from '../ffmpeg/run.js';
import { keptMetadata } from '../join/metadata.js';
import type { Filter } from '../steps/filter.js';
import type { Workshop } from '../workshop.js';
import { type SoundEncoding, soundEncoding } from './codecs.js';
import { decode, readerOf } from './decode.js';
import { bytesOf, type Raw, rawInput, type Samples, storageFor } from './pcm.js';
import { type Passage, planSound } from './plan.js';
import { type SoundSource, soundSourceOf, trackOf } from './track.js';
import { soundFilters, treated } from './treat.js';

/** Everything that the encoded sound is a function of, and so its key in the cache. */
export interface Score {
  version: number;
  build: string;
  encoding: SoundEncoding;
  sources: SoundSource[];
  passages: Passage<Filter>[];
  /** The source whose tags are kept. */
  tagsOf: string | null;
}

const VERSION = 1;
const REPEATABLE = ['-threads', 1, '-fflags', '+bitexact', '-flags:a', '+bitexact'];

function secondsOf(timeline: Timeline, { video }: Output): Ratio {
  const { clips, rate } = conformRate(timeline, video?.rate ?? timeline.rate);
  return Ratio.div([lengthOf(clips), 1], rate);
}

/** Plans the sound without decoding any, and names a missing plugin, filter or encoder. */
export async function scoreOf(timeline: Timeline, output: Output, workshop: Workshop): Promise<Score> {
  const origin = soundSourceOf(timeline.origin);
  if (!origin || !output.audio) {
    throw new CutlogError('UNSUPPORTED', 'This piece has no sound', { hint: 'Render it to a format for pictures' });
  }
  const encoding = soundEncoding(output.audio.codec, output.format, await trackOf(origin, workshop));
  const plan = planSound(timeline, encoding.sampleRate, secondsOf(timeline, output));
  const passages = await Promise.all(
    plan.passages.map(async ({ steps, runs }) => ({ steps: await soundFilters(steps, encoding, workshop), runs })),
  );
  const filters = passages.flatMap(({ steps }) => steps.map(({ name }) => name));
  requireOf(await ffmpegBuild(workshop), { encoders: [encoding.encoder], filters });
  // Only an encoder from another library can change while ffmpeg's own version does not.
  const external = encoding.encoder.startsWith('lib');
  const build = await fingerprintOf(workshop, external ? { name: encoding.encoder, kind: 'audio' } : undefined);
  const tagsOf = output.keepMetadata && !output.video ? origin.sha256 : null;
  return { version: VERSION, build, encoding, sources: plan.sources, passages, tagsOf };
}

function* inTurn(parts: readonly Iterable<Samples>[]): Iterable<Samples> {
  for (const part of parts) yield* part;
}

/** The whole piece as raw samples. */
async function perform({ encoding, sources, passages }: Score, workshop: Workshop): Promise<Input> {
  const { sampleRate, channels, layout, depth } = encoding;
  const raw: Raw = { sampleRate, channels, layout, storage: storageFor(depth) === 'f64' ? 'f64' : 'f32' };
  const decoded = await Promise.all(sources.map((source) => decode(source, raw, workshop)));
  const stock = { raw, sources, readers: decoded.map(readerOf), build: await fingerprintOf(workshop) };
  const parts = await Promise.all(passages.map((passage) => treated(passage, stock, workshop)));
  return { stream: bytesOf(inTurn(parts), raw), options: rawInput(raw) };
}

async function tagsInput(sha256: string, { cache, sourcePath, signal }: Workshop): Promise<Input> {
  const path = cache.scratch('txt');
  await writeFile(path, await keptMetadata(sourcePath(sha256), signal));
  return { path, options: ['-f', 'ffmetadata'] };
}

/** Encodes a score, unless the cache has it. `onProgress` is given the fraction that is done. */
export function encodeScore(score: Score, workshop: Workshop, onProgress?: (fraction: number) => void): Promise<Entry> {
  const { encoding, passages, tagsOf } = score;
  const samples = passages.flatMap(({ runs }) => runs).reduce((sum, { length }) => sum + length, 0);
  const report = ({ seconds }: { seconds: number }) =>
    onProgress?.(Math.min(1, (seconds * encoding.sampleRate) / samples));
  return workshop.cache.obtain<undefined>(
    { shelf: 'sound', extension: encoding.extension, inputs: score },
    async (path) => {
      const inputs = [await perform(score, workshop), ...(tagsOf ? [await tagsInput(tagsOf, workshop)] : [])];
      const options = ['-xerror', '-map', '0:a', '-map_metadata', tagsOf ? 1 : -1, ...REPEATABLE, ...encoding.options];
      const encode = () =>
        runFfmpeg({ inputs, outputs: [{ path, options }] }, { signal: workshop.signal, onProgress: report });
      await workshop.pool.run(encode, { urgent: true });
    },
  );
}

/** The finished file for a sound format, or for a video the track to copy beside its picture. */
export async function renderSound(
  timeline: Timeline,
  output: Output,
  workshop: Workshop,
  onProgress?: (fraction: number) => void,
): Promise<Entry> {
  return encodeScore(await scoreOf(timeline, output, workshop), workshop, onProgress);
}
