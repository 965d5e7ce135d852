import { z } from 'zod';
import { CutlogError } from '../../errors.js';
import { Ratio } from '../../time/ratio.js';
import type { Kind } from '../../timeline/media.js';
import { AUDIO_CODECS, FORMATS, formatNamed, PRESETS, VIDEO_CODECS } from '../../timeline/output.js';
import { defineEdit } from '../define.js';

const SUITS: Record<string, Kind[]> = {
  videoCodec: ['video'],
  audioCodec: ['video', 'audio'],
  crf: ['video'],
  preset: ['video'],
  fps: ['video'],
  quality: ['image'],
};

const FPS = 'a frame rate from 1 to 240, such as 25, 29.97 or "30000/1001"';

function fpsOf(value: number | string): number {
  const [frames, seconds = '1', ...rest] = String(value).split('/');
  return rest.length === 0 ? Number(frames) / Number(seconds) : Number.NaN;
}

/** 29.97 and its kin are short for the exact broadcast rates. */
function rateOf(fps: number): Ratio {
  const nominal = Math.round(fps * 1.001);
  const broadcast = nominal % 6 === 0 && Math.abs(fps - nominal / 1.001) < 0.005;
  return broadcast ? Ratio.of(nominal * 1000, 1001) : Ratio.of(Math.round(fps * 1000), 1000);
}

export const transcode = defineEdit({
  type: 'transcode',
  description: 'Set how the finished piece is encoded. The latest value of each setting wins.',
  params: z.object({
    format: z
      .enum([...FORMATS, 'jpg'])
      .optional()
      .describe("The container; an export's extension overrides it"),
    videoCodec: z
      .enum([...VIDEO_CODECS, 'h265'])
      .optional()
      .describe('By default h264, or vp9 in WebM'),
    audioCodec: z.enum(AUDIO_CODECS).optional().describe('By default aac, or opus in WebM'),
    crf: z.int().min(0).max(51).optional().describe('Video quality: 0 is lossless, 20 the default, 51 the worst'),
    preset: z.enum(PRESETS).optional().describe('Encoder effort; by default veryfast'),
    quality: z.int().min(1).max(100).optional().describe('Quality of a still; by default 90'),
    fps: z
      .union([z.number(), z.string()], FPS)
      .refine((value) => fpsOf(value) >= 1 && fpsOf(value) <= 240, FPS)
      .optional()
      .describe('The frame rate of the file; length and sync are kept'),
    maxBytes: z.int().positive().optional().describe('A ceiling on the size of the file'),
    keepMetadata: z.boolean().optional().describe("Keep the source's tags, but never its location"),
    copy: z.boolean().optional().describe('Copy untouched video in place of encoding it; on by default'),
  }),
  example: { crf: 23, preset: 'fast' },
  resolve(params, { kind }) {
    const unsuited = Object.keys(params).find((name) => SUITS[name] && !SUITS[name].includes(kind));
    if (unsuited) {
      throw new CutlogError('UNSUPPORTED', `transcode.${unsuited} does not apply to this ${kind}`, {
        hint: 'Video takes `crf` for its quality, and a still takes `quality`',
        details: { field: `transcode.${unsuited}` },
      });
    }
    const { format, videoCodec, fps } = params;
    const args = {
      ...params,
      format: format && formatNamed(format),
      videoCodec: videoCodec === 'h265' ? 'hevc' : videoCodec,
      fps: fps === undefined ? fps : rateOf(fpsOf(fps)),
    };
    return [{ op: 'finish', name: 'transcode', args }];
  },
});
