import { PRESETS, type Preset, type VideoCodec } from '#core';
import { seamOptions, seamParams } from './copy/seam.js';
import type { Encoding } from './plan.js';

interface Codec {
  encoder: string;
  pixels: string;
  /** What holds its chunks. */
  container: 'mp4' | 'mov';
  /** Its name in MP4 and MOV, where ffmpeg's default is one that Apple's players refuse. */
  tag?: string;
  options(encoding: Encoding): string[];
  /** Where its bytes are the same each time with so many threads. They differ from those of one thread. */
  threadsAtEdit?: number;
}

/** A preset on a scale where 0 is the slowest. */
function speed(preset: Preset, fastest: number): string {
  return String(Math.min(fastest, PRESETS.length + 1 - PRESETS.indexOf(preset)));
}

/** x264's 0 to 51 on the 0 to 63 of libvpx and libaom, where about 31 looks like x264's 20. */
function constantQuality(crf: number): string[] {
  return ['-b:v', '0', '-crf', String(Math.min(63, Math.round(crf * 1.55)))];
}

/** HQ, standard, LT and proxy. */
function proresProfile(crf: number): string {
  return String([12, 23, 30].filter((limit) => crf <= limit).length);
}

export const CODECS: Record<VideoCodec, Codec> = {
  h264: {
    encoder: 'libx264',
    pixels: 'yuv420p',
    container: 'mp4',
    threadsAtEdit: 2,
    options: ({ crf, preset, seam }) => [
      ...['-preset', preset, '-crf', `${crf}`, ...(seam ? seamOptions(seam) : [])],
      ...['-x264-params', ['stitchable=1', 'cpu-independent=1', ...(seam ? seamParams(seam) : [])].join(':')],
    ],
  },
  hevc: {
    encoder: 'libx265',
    pixels: 'yuv420p',
    container: 'mp4',
    tag: 'hvc1',
    options: ({ crf, preset }) => {
      const quality = crf === 0 ? 'lossless=1' : `crf=${crf}`;
      return [
        '-preset',
        preset,
        '-x265-params',
        `${quality}:pools=none:frame-threads=1:open-gop=0:info=0:log-level=error`,
      ];
    },
  },
  vp9: {
    encoder: 'libvpx-vp9',
    pixels: 'yuv420p',
    container: 'mp4',
    options: ({ crf, preset }) => [
      '-cpu-used',
      speed(preset, 5),
      ...(crf === 0 ? ['-lossless', '1'] : constantQuality(crf)),
    ],
  },
  av1: {
    encoder: 'libaom-av1',
    pixels: 'yuv420p',
    container: 'mp4',
    options: ({ crf, preset }) => [
      '-cpu-used',
      speed(preset, 8),
      ...constantQuality(crf),
      ...(crf === 0 ? ['-aom-params', 'lossless=1'] : []),
    ],
  },
  prores: {
    encoder: 'prores_ks',
    pixels: 'yuv422p10le',
    container: 'mov',
    options: ({ crf }) => ['-profile:v', proresProfile(crf), '-vendor', 'apl0'],
  },
};
