import {
  addedSoundsIn,
  CutlogError,
  lengthOf,
  type Media,
  type Output,
  outputOf,
  placed,
  type Range,
  type SoundFinish,
  soundFinishOf,
  type Timeline,
  ticksOfOutput,
} from '#core';
import type { RenderContext } from '../../context.js';
import { getBuild, getFingerprint, requireCapabilities } from '../../ffmpeg/build.js';
import { getTrack, type SoundSource, sourceOfTrack } from '../../source/audio/track.js';
import type { Filter } from '../../types/filter.js';
import { type SoundEncoding, soundEncoding } from './codecs.js';
import { resolveFilters } from './filters.js';
import { getHeardTracks, sourcesIn } from './heard.js';
import { combined, type Mixdown, planMixdown, type Rates, samplesIn } from './mixdown.js';
import { type Mix, planMix } from './music.js';
import { mediaIn, type Route, singleTrack } from './routing.js';

export interface SoundOptions {
  /** Only this stretch of the finished piece, in the timeline's ticks. */
  range?: Range;
  /** At most about this many bits a second, down to `LOWEST_BIT_RATE`. A lossless codec takes no notice. */
  bitRate?: number;
}

export interface AudioPlanOptions extends SoundOptions {
  /** What the track holds; by default, the whole piece. */
  route?: Route;
  /** In place of the sources' own. */
  sampleRate?: number;
}

/** Everything that the encoded sound is a function of, and so its key in the cache. Counts are in samples. */
export interface AudioPlan {
  version: number;
  build: string;
  encoding: SoundEncoding;
  piece: Mixdown<Filter>;
  length: number;
  mixes: Mix[];
  fade: { in: number; out: number };
  loudness: SoundFinish['loudness'];
  /** For one of several tracks that are heard together: their sum, which decides ducking and the gain for a loudness. */
  sum?: AudioPlan;
  /** Only for a measure: peaks above this pass the limiter, to be found as clipping. */
  highestLimited?: number;
  /** The part that is encoded. Another frame rate makes it up to a frame longer than the piece. */
  window: { start: number; length: number };
  /** A track for a picture need only keep in step with it. A sound file keeps every sample's place. */
  besidePicture: boolean;
  /** Whether a source's own packets may serve. */
  mayCopy: boolean;
}

const VERSION = 7;

const sourcesOf = (media: Media, tracks: readonly number[]) => tracks.map((track) => sourceOfTrack(media, track));

/** Every source that a track holds, muted or not. */
function sourcesOn(route: Route, media: readonly Media[], { mixes }: SoundFinish): SoundSource[] {
  return [
    ...media.flatMap((file) => sourcesOf(file, route.ofClip(file))),
    ...mixes.flatMap((mix) => sourcesOf(mix.media, route.ofMix(mix.media))),
  ];
}

/** The clips are planned once for each track that is added up, so a track sounds the same in a sum as alone. */
function pieceOf({ clips }: Timeline, media: readonly Media[], route: Route, rates: Rates): Mixdown {
  const count = media.reduce((most, file) => Math.max(most, route.ofClip(file).length), 1);
  const planned = (index: number) =>
    planMixdown(placed(clips), rates, (file) => sourcesOf(file, route.ofClip(file))[index] ?? null);
  return combined(Array.from({ length: count }, (_, index) => planned(index)));
}

function windowOf(timeline: Timeline, output: Output, sampleRate: number, range?: Range): AudioPlan['window'] {
  const { start, end, rate } = ticksOfOutput(timeline, output, range);
  return { start: samplesIn(start, { rate, sampleRate }), length: samplesIn(end - start, { rate, sampleRate }) };
}

function mixesOf(timeline: Timeline, route: Route, sampleRate: number): Mix[] {
  return soundFinishOf(timeline).mixes.flatMap((mix) =>
    planMix(mix, sourcesOf(mix.media, route.ofMix(mix.media)), timeline, sampleRate),
  );
}

/** The output that the piece's sound is measured in. */
export const losslessOutput = (timeline: Timeline): Output => ({ ...outputOf(timeline, 'wav'), metadata: 'none' });

/** Plans the sound without decoding any, and names a missing plugin, filter or encoder. */
export async function planAudio(
  timeline: Timeline,
  output: Output,
  context: RenderContext,
  options: AudioPlanOptions = {},
): Promise<AudioPlan> {
  const media = mediaIn(timeline);
  const { range, bitRate, route = singleTrack(media) } = options;
  const finish = soundFinishOf(timeline);
  const [lead] = sourcesOn(route, media, finish);
  if (!lead || !output.audio) {
    throw new CutlogError('UNSUPPORTED', 'This piece has no sound', { hint: 'Render it to a format for pictures' });
  }
  const besidePicture = output.video !== null;
  const target = { codec: output.audio.codec, format: output.format, besidePicture, asked: output.audio, bitRate };
  // What is heard does not depend on the rate, so a plan at the likeliest one tells it, and mostly serves as it is.
  const planAt = (sampleRate: number) => pieceOf(timeline, media, route, { rate: timeline.rate, sampleRate });
  const likely = options.sampleRate ?? (await getTrack(lead, context)).sampleRate;
  const draft = planAt(likely);
  const sources = [...sourcesIn(draft), ...mixesOf(timeline, route, likely).map(({ source }) => source)];
  const encoding = soundEncoding(
    { ...target, sampleRate: options.sampleRate },
    await getHeardTracks(sources, lead, context),
  );
  requireCapabilities(await getBuild(context), { encoders: [encoding.encoder] });
  // Only an encoder from another library can change while ffmpeg's own version does not.
  const external = encoding.encoder.startsWith('lib');
  const { sampleRate } = encoding;
  const rates = { rate: timeline.rate, sampleRate };
  return {
    version: VERSION,
    build: await getFingerprint(context, external ? { name: encoding.encoder, kind: 'audio' } : undefined),
    encoding,
    piece: await resolveFilters(sampleRate === likely ? draft : planAt(sampleRate), encoding, context),
    length: samplesIn(lengthOf(timeline.clips), rates),
    mixes: mixesOf(timeline, route, sampleRate),
    fade: { in: samplesIn(finish.fade.in, rates), out: samplesIn(finish.fade.out, rates) },
    loudness: finish.loudness,
    window: windowOf(timeline, output, sampleRate, range),
    // Sounds that play together must keep their places to the sample, or they would echo.
    besidePicture: besidePicture && placed(timeline.clips).every(({ clip }) => addedSoundsIn(clip).length === 0),
    mayCopy:
      sources.every(({ voice }) => !voice) &&
      output.video?.copy === true &&
      (bitRate ?? output.audio.bitRate) === undefined,
  };
}
