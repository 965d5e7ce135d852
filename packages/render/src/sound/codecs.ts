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
  extension: string;
  options: Options;
}

const VIDEO_RATE = 48_000;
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
const MUXERS = { ...SOUND_FILES, mp4: ['-f', 'mp4'], webm: ['-f', 'webm'] };
type Container = keyof typeof MUXERS;

const isSoundFile = (format: Format): format is Container & Format => format in SOUND_FILES;

/** What holds a track until it is copied beside the picture, with the encoder's lead-in recorded. */
function trackContainer(codec: AudioCodec, format: Format): Container {
  if (codec === 'pcm') return 'wav';
  if (codec === 'flac') return 'flac';
  // Copying Opus from MP4 to Matroska, ffmpeg 5.1 counts the lead-in twice.
  return codec === 'opus' && format !== 'mp4' ? 'webm' : 'mp4';
}

function shapeFor(codec: AudioCodec, format: Format, { sampleRate, channels, layout }: Shape): Shape {
  if (codec === 'pcm' || codec === 'flac') {
    return { sampleRate, ...(codec === 'flac' && channels > MOST_FLAC_CHANNELS ? STEREO : { channels, layout }) };
  }
  const keepsRate = isSoundFile(format) && OWN_RATES[codec]?.includes(sampleRate);
  const surround = codec !== 'mp3' && layout !== null && channels >= 5;
  const speakers = channels <= 2 ? { channels, layout } : surround ? SURROUND : STEREO;
  return { sampleRate: keepsRate ? sampleRate : VIDEO_RATE, ...speakers };
}

function qualityOptions(codec: AudioCodec, channels: number, depth: Depth): Options {
  const kilobits = (perChannel: number) => ['-b:a', `${Math.max(96, perChannel * channels)}k`];
  switch (codec) {
    case 'aac':
      return ['-aac_coder', 'fast', ...kilobits(80)];
    case 'opus':
      return kilobits(64);
    case 'mp3':
      return ['-q:a', 2];
    case 'flac':
      // Left alone, newer builds take the block size from the first frame, and refuse a very short one.
      return ['-frame_size', 4096, '-sample_fmt', ...(depth === 's16' ? ['s16'] : ['s32', '-bits_per_raw_sample', 24])];
    case 'pcm':
      return [];
  }
}

/** Keeps as much of the imported track's rate, channels and depth as the codec can hold. */
export function soundEncoding(codec: AudioCodec, format: Format, origin: SoundTrack): SoundEncoding {
  const { depth } = origin;
  const shape = shapeFor(codec, format, origin);
  const encoder = codec === 'pcm' ? `pcm_${depth}le` : SOUND_ENCODERS[codec];
  const extension = isSoundFile(format) ? format : trackContainer(codec, format);
  const options = ['-c:a', encoder, ...qualityOptions(codec, shape.channels, depth), ...MUXERS[extension]];
  return { ...shape, depth, encoder, extension, options };
}
