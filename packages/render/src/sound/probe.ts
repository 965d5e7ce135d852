import { CutlogError, checkLimit, type Media, Ratio, type Ticks } from '#core';
import { type Contents, MISSING_SECONDS, statedSeconds } from '../probe/streams.js';
import { formatOf } from '../probe/tracks.js';
import { unreadable } from '../probe/unreadable.js';
import type { Probed, ProbeRequest } from '../renderer.js';
import type { Workshop } from '../workshop.js';
import { isCutOff } from './cut-off.js';
import { type Decoded, decode, endOf } from './decode.js';
import { describe, type SoundStream, soundStreams, trackOf } from './track.js';

/** These state no length, so ffprobe guesses one from the bit rate. */
const GUESSED_LENGTH = /^(mp3|aac|loas|e?ac3|dts|amr|mpeg(ts)?)$/;
/** The most that an encoder adds to fill its last packet. */
const PADDING = 4096;

const isDecodable = (stream: SoundStream) => stream.sample_fmt !== undefined && stream.sample_fmt !== 'unknown';
const holdsSound = ({ channels, sample_rate }: SoundStream) => Number(channels) > 0 && Number(sample_rate) > 0;

function asked(streams: SoundStream[], audioTrack: number, name: string): SoundStream {
  const stream = streams[audioTrack];
  if (stream) return stream;
  const expected = streams.length === 0 ? `left out, as ${name} has no sound` : `from 0 to ${streams.length - 1}`;
  throw new CutlogError('OUT_OF_RANGE', `import.audioTrack must be ${expected}, received ${audioTrack}`, {
    hint: 'Sound tracks are counted from 0; leave `audioTrack` out to use the default one',
  });
}

/** A broadcast stream can announce a track and carry nothing in it. That is no sound, and no fault. */
function byDefault(streams: SoundStream[]): SoundStream | undefined {
  const usable = streams.filter((stream) => isDecodable(stream) && holdsSound(stream));
  return usable.find(({ disposition }) => disposition?.default) ?? usable[0] ?? streams.find(holdsSound);
}

/** The track that a player would play, or the one asked for. Null if the file has no sound. It decodes nothing. */
export async function chooseSound(
  contents: Contents,
  request: ProbeRequest,
  workshop: Workshop,
): Promise<Media['sound']> {
  const { sha256, name, audioTrack } = request;
  const streams = soundStreams(contents);
  const stream = audioTrack === undefined ? byDefault(streams) : asked(streams, audioTrack, name);
  if (!stream) return null;
  if (!isDecodable(stream) || !holdsSound(stream)) {
    const why = `holds ${stream.codec_name ?? stream.codec_tag_string} sound that this ffmpeg cannot decode`;
    throw unreadable(name, why, 'Pick another track with `audioTrack`, or convert the sound to AAC or WAV');
  }
  const track = streams.indexOf(stream);
  const { sampleRate, channels } = await trackOf({ sha256, track }, workshop, contents);
  return { track, sampleRate, channels };
}

/** Some builds decode the padding at the end of an MP4's track, which its header says to leave out. */
function lengthOf({ segments }: Decoded, stated: Ticks, format: string): Ticks {
  const decoded = endOf(segments.at(-1) ?? { time: 0, length: 0 });
  return format === 'm4a' && stated > 0 && stated < decoded && decoded - stated <= PADDING ? stated : decoded;
}

function unplayable(name: string, cause: string): CutlogError {
  return unreadable(name, `holds no sound that can be decoded: ${cause}`, 'Copy or record the file again');
}

/** Finds out what a file without a picture is. Its length is counted in decoded samples, which a render then reuses. */
export async function probeSound(contents: Contents, request: ProbeRequest, workshop: Workshop): Promise<Probed> {
  const { sha256, name } = request;
  const sound = await chooseSound(contents, request, workshop);
  const stream = sound && soundStreams(contents)[sound.track];
  if (!sound || !stream) throw unreadable(name, 'holds neither picture nor sound', 'Give a video, sound or image file');
  const { track, sampleRate } = sound;
  const stated = GUESSED_LENGTH.test(contents.format.format_name) ? 0 : statedSeconds(stream) || 0;
  checkLimit('duration', stated, name);

  const decoded = await decode({ sha256, track, start: null }, describe(stream), workshop).catch((error: unknown) => {
    const isTheFile = error instanceof CutlogError && error.code === 'RENDER_FAILED' && error.retry === 'no';
    throw isTheFile ? unplayable(name, error.message) : error;
  });
  const format = formatOf(contents, undefined);
  const length = lengthOf(decoded, Math.round(stated * sampleRate), format);
  const seconds = length / sampleRate;
  if (length === 0) throw unplayable(name, 'it has no samples');
  checkLimit('duration', seconds, name);

  const warnings: string[] = [];
  if (stated - seconds > MISSING_SECONDS || decoded.damaged || (await isCutOff(workshop.sourcePath(sha256), format))) {
    warnings.push(`${name} is cut off or damaged; the ${seconds.toFixed(2)} s that play were imported`);
  }
  const rate = Ratio.of(sampleRate);
  return {
    media: { sha256, name, kind: 'audio', format, rate, length, size: null, hasAlpha: false, sound, conform: {} },
    warnings,
  };
}
