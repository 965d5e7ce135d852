import { z } from 'zod';
import { CutlogError } from '../../errors.js';
import { frameRate, rateOf } from '../../params/frame-rate.js';
import type { Kind } from '../../time/ticks.js';
import { AUDIO_CODECS, FORMATS, formatNamed, PRESETS, VIDEO_CODECS } from '../../timeline/output.js';
import { defineEdit } from '../define.js';

const SUITS: Record<string, Kind[]> = {
  videoCodec: ['video'],
  audioCodec: ['video', 'audio'],
  channels: ['video', 'audio'],
  audioBitrate: ['video', 'audio'],
  hdr: ['video', 'image'],
  crf: ['video'],
  preset: ['video'],
  fps: ['video'],
  quality: ['image'],
};

const BIT_RATE = 'from 8k to 1536k bits a second, such as 192000 or "192k"';

/** No sound has fewer than 8,000 bits a second, so a small number can only mean kilobits. */
function bitsOf(value: number | string): number {
  const [, amount, kilo] = /^\s*([\d.]+)\s*(k(?:b|bps|bits?\/s|b\/s)?)?\s*$/i.exec(String(value)) ?? [];
  return Math.round(Number(amount) * (kilo || Number(amount) < 8000 ? 1000 : 1));
}

const bitRate = z
  .union([z.number(), z.string()], BIT_RATE)
  .refine((value) => bitsOf(value) >= 8000 && bitsOf(value) <= 1_536_000, BIT_RATE);

export const transcode = defineEdit({
  type: 'transcode',
  description: 'Set how the finished piece is encoded. The latest value of each setting wins.',
  params: z.object({
    format: z
      .enum([...FORMATS, 'jpg'])
      .optional()
      .describe("The container; an export's extension overrides it"),
    videoCodec: z
      .enum([...VIDEO_CODECS, 'h265', 'source'])
      .optional()
      .describe("By default h264, or vp9 in WebM; source is the import's"),
    audioCodec: z.enum(AUDIO_CODECS).optional().describe('By default aac, or opus in WebM'),
    crf: z.int().min(0).max(51).optional().describe('Video quality: 0 is lossless, 20 the default, 51 the worst'),
    preset: z.enum(PRESETS).optional().describe('Encoder effort; by default veryfast'),
    quality: z.int().min(1).max(100).optional().describe('Quality of a still; by default 90'),
    fps: frameRate.optional().describe('The frame rate of the file; length and sync are kept'),
    maxBytes: z.int().positive().optional().describe('A ceiling on the size of the file'),
    keepMetadata: z
      .boolean()
      .optional()
      .describe('By default title, rights and chapters are kept; true adds camera and date, false keeps none'),
    hdr: z.boolean().optional().describe('false makes HDR into SDR, even where the output could hold it'),
    channels: z.int().min(1).max(8).optional().describe('Channels of sound; by default the widest that is heard'),
    audioBitrate: bitRate
      .optional()
      .describe("Of each sound track, such as 192000 or '192k'; by default like the source's"),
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
    const { format, videoCodec, fps, audioBitrate } = params;
    const args = {
      ...params,
      format: format && formatNamed(format),
      videoCodec: videoCodec === 'h265' ? 'hevc' : videoCodec,
      audioBitrate: audioBitrate === undefined ? undefined : bitsOf(audioBitrate),
      fps: fps === undefined ? fps : rateOf(fps),
    };
    return [{ op: 'finish', name: 'transcode', args }];
  },
});
