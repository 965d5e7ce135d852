import { z } from 'zod';
import { ref, time } from '#core';
import { CALLS } from '../../calls/index.js';
import { factsLine } from '../answers.js';
import { defineTool, refOrMain, wait } from '../define.js';

/** A sheet or a chart holds small print, and so gets more room than a frame. */
const LONGEST_SIDE = { frame: 768, sheet: 1024, waveform: 1024, compare: 1024 };
const USUAL = { video: 'sheet', audio: 'waveform', image: 'frame' } as const;

async function scaleDown(path: string, side: number) {
  const { default: sharp } = await import('sharp');
  return sharp(path, { limitInputPixels: false })
    .resize(side, side, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: '#808080' })
    .jpeg({ quality: 75 })
    .toBuffer({ resolveWithObject: true });
}

export const lookTool = () =>
  defineTool({
    name: 'look',
    description: `See a ref as a picture, to find a subject or check your work. By what: frame(time), sheet(start?,end?,count?) of frames with their times, waveform(start?,end?), compare(a,b) of two refs. Default: a frame given time, else what suits the media.`,
    tier: 'read-only',
    input: z.object({
      what: z.enum(['frame', 'sheet', 'waveform', 'compare']).optional(),
      ref: refOrMain,
      time: time.optional(),
      start: time.optional(),
      end: time.optional(),
      count: z.int().optional(),
      a: ref.optional(),
      b: ref.optional(),
      wait,
    }),
    about: ({ ref, a, b }) => [b ?? ref, a],
    async run({ what: asked, ref, wait, ...params }, { call }) {
      const shown = params.b ?? ref;
      const facts = await call(CALLS.facts, { ref: shown });
      const implied = params.a === undefined ? (params.time === undefined ? undefined : 'frame') : 'compare';
      const what = asked ?? implied ?? USUAL[facts.kind];
      const subject = what === 'compare' ? { b: shown } : { ref };
      const { path } = await call<{ path: string }>(CALLS[what], { ...params, ...subject });
      const { data, info } = await scaleDown(path, LONGEST_SIDE[what]);
      const { width, height } = info;
      const isScaled = what === 'frame' && width !== facts.width;
      const scale = isScaled ? `, shown at ${width}x${height}; edits take full-size pixels` : '';
      const image = { mimeType: 'image/jpeg', data: data.toString('base64') };
      return { summary: `${what} of ${shown} (${factsLine(facts)})${scale}`, width, height, facts, image };
    },
  });
