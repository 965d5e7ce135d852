import type { AudioCodec } from '#core';

export const SOUND_ENCODERS: Record<AudioCodec, string> = {
  aac: 'aac',
  opus: 'libopus',
  mp3: 'libmp3lame',
  flac: 'flac',
  pcm: 'pcm_s16le',
};
