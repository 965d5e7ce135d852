import type { AudioCodec, Format } from '#core';
import type { Options } from '../ffmpeg/confine.js';
import type { Depth, Shape, SoundTrack } from './track.js';

export const SOUND_ENCODERS: Record<AudioCodec, string> = {
  aac: 'aac',
  opus: 'libopus',
  mp3: 'libmp3lame',
  flac: 'flac',
  pcm: 'pcm_s16le',
};

/** How a piece's sound is written. Every source is conformed to its shape. */
export interface SoundEncoding extends SoundTrack {
  encoder: string;
  /** In bits a second; null if lossless. */
  bitRate: number | null;
  options: Options;
  extension: string;
  muxer: Options;
}

/** What the sound is encoded for. */
export interface Use {
  codec: AudioCodec;
  format: Format;
  besidePicture: boolean;
  /** A ceiling on the bit rate. */
  bitRate?: number | undefined;
}

/** The floor: sound is never made smaller than this to fit a size. */
export const LOWEST_BIT_RATE = 32_000;

const KILOBITS_PER_CHANNEL = { aac: 80, opus: 64, mp3: 112 };
const LEAST_DEFAULT_KILOBITS = 96;
/** Below this, the bits are better spent on two channels. */
const LEAST_SURROUND_BIT_RATE = 160_000;
const MP3_BIT_RATES = [192, 160, 128, 112, 96, 80, 64, 56, 48, 40, 32].map((kilobits) => kilobits * 1000);
const REPEATABLE = ['-xerror', '-threads', 1, '-fflags', '+bitexact', '-flags:a', '+bitexact'];

const VIDEO_RATE = 48_000;
/** The other rate of cameras and phones. Half a packet of it, 11.6 ms, is the most that sound may slip. */
const LOWEST_VIDEO_RATE = 44_100;
const MP3_RATES = [8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];
const OWN_RATES: Partial<Record<AudioCodec, number[]>> = {
  mp3: MP3_RATES,
  aac: [...MP3_RATES, 64_000, 88_200, 96_000],
};
const MOST_FLAC_CHANNELS = 8;

const STEREO = { channels: 2, layout: 'stereo' };
const SURROUND = { channels: 6, layout: '5.1' };

const SOUND_FILES = {
  wav: ['-rf64', 'auto', '-f', 'wav'],
  flac: ['-f', 'flac'],
  mp3: ['-f', 'mp3'],
  m4a: ['-movflags', '+faststart', '-f', 'ipod'],
  ogg: ['-f', 'ogg'],
};
const MUXERS = {
  ...SOUND_FILES,
  mp4: ['-f', 'mp4'],
  mov: ['-f', 'mov'],
  mkv: ['-f', 'matroska'],
  webm: ['-f', 'webm'],
};
type Container = keyof typeof MUXERS;

const isContainer = (format: Format): format is Container & Format => format in MUXERS;

/** What holds a track until it is copied beside the picture, with the encoder's lead-in recorded. */
function trackContainer(codec: AudioCodec, format: Format): Container {
  if (codec === 'pcm') return 'wav';
  if (codec === 'flac') return 'flac';
  // Copying Opus from MP4 to Matroska, ffmpeg 5.1 counts the lead-in twice.
  return codec === 'opus' && format !== 'mp4' ? 'webm' : 'mp4';
}

function shapeFor(
  { codec, format, bitRate = Number.POSITIVE_INFINITY }: Use,
  { sampleRate, channels, layout }: Shape,
): Shape {
  if (codec === 'pcm' || codec === 'flac') {
    return { sampleRate, ...(codec === 'flac' && channels > MOST_FLAC_CHANNELS ? STEREO : { channels, layout }) };
  }
  // Kept, it lets a source's own packets be copied. Matroska's rounding to milliseconds would add to their slip.
  const mayBeCopied = codec === 'aac' && (format === 'mp4' || format === 'mov') && sampleRate === LOWEST_VIDEO_RATE;
  const keepsRate = mayBeCopied || (format in SOUND_FILES && OWN_RATES[codec]?.includes(sampleRate));
  const surround = codec !== 'mp3' && layout !== null && channels >= 5 && bitRate >= LEAST_SURROUND_BIT_RATE;
  const speakers = channels <= 2 ? { channels, layout } : surround ? SURROUND : STEREO;
  return { sampleRate: keepsRate ? sampleRate : VIDEO_RATE, ...speakers };
}

function qualityOf(
  { codec, bitRate: ceiling }: Use,
  channels: number,
  depth: Depth,
): Pick<SoundEncoding, 'bitRate' | 'options'> {
  if (codec === 'pcm') return { bitRate: null, options: [] };
  if (codec === 'flac') {
    const format = depth === 's16' ? ['s16'] : ['s32', '-bits_per_raw_sample', 24];
    // Left alone, newer builds take the block size from the first frame, and refuse a very short one.
    return { bitRate: null, options: ['-frame_size', 4096, '-sample_fmt', ...format] };
  }
  const usual = Math.max(LEAST_DEFAULT_KILOBITS, KILOBITS_PER_CHANNEL[codec] * channels) * 1000;
  const bitRate = Math.max(LOWEST_BIT_RATE, Math.min(usual, Math.floor((ceiling ?? usual) / 1000) * 1000));
  if (codec === 'aac') return { bitRate, options: ['-aac_coder', 'fast', '-b:a', bitRate] };
  // Left to vary, the rate of these two follows the sound and can be far above what was asked.
  const isFree = ceiling === undefined;
  if (codec === 'opus') return { bitRate, options: ['-b:a', bitRate, ...(isFree ? [] : ['-vbr', 'constrained'])] };
  if (isFree) return { bitRate, options: ['-q:a', 2] };
  const constant = MP3_BIT_RATES.find((allowed) => allowed <= bitRate) ?? LOWEST_BIT_RATE;
  return { bitRate: constant, options: ['-b:a', constant] };
}

/** Keeps as much of the leading track's rate, channels and depth as the codec can hold. */
export function soundEncoding(use: Use, lead: SoundTrack): SoundEncoding {
  const { codec, format, besidePicture } = use;
  const { depth } = lead;
  const shape = shapeFor(use, lead);
  const encoder = codec === 'pcm' ? `pcm_${depth}le` : SOUND_ENCODERS[codec];
  const extension = !besidePicture && isContainer(format) ? format : trackContainer(codec, format);
  const { bitRate, options } = qualityOf(use, shape.channels, depth);
  const all = [...REPEATABLE, '-c:a', encoder, ...options];
  return { ...shape, depth, encoder, bitRate, options: all, extension, muxer: MUXERS[extension] };
}
