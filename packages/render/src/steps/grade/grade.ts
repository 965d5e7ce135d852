import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type BuiltInSteps, parseCube } from '#core';
import { fromRaster, toRaster } from '../../stills/raster.js';
import { decodeText } from '../../text/decode-text.js';
import type { PictureContext, StepFilter } from '../filter.js';
import { gainFor, light, NEUTRAL_KELVIN } from './light.js';
import { lookUp } from './look-up.js';
import type { Pass } from './pass.js';
import { tone } from './tone.js';

type Grade = BuiltInSteps['grade'];

/** Beyond this, so much is clipped that only RGB takes the highlights to white. */
const MOST_STOPS_IN_YUV = 1;
const PIXELS_PER_TURN = 2 ** 20;

const luts = new LRUCache<string, Pass>({ max: 4 });

async function lutPass(sha256: string, { read }: PictureContext): Promise<Pass> {
  // What is read goes into the key, so the file is read even when its table is at hand.
  const bytes = await read(sha256);
  const pass = luts.get(sha256) ?? lookUp(parseCube(decodeText(bytes)));
  luts.set(sha256, pass);
  return pass;
}

async function passesOf(args: Grade, context: PictureContext): Promise<Pass[]> {
  const { exposure = 0, temperature = NEUTRAL_KELVIN, contrast = 1, brightness = 0, gamma = 1, saturation = 1 } = args;
  const needsRgb = temperature !== NEUTRAL_KELVIN || exposure > MOST_STOPS_IN_YUV;
  const gain = needsRgb ? 1 : gainFor(2 ** exposure);
  const needsTone = brightness !== 0 || [gain, contrast, gamma, saturation].some((factor) => factor !== 1);
  return [
    ...(needsRgb ? [light(exposure, temperature)] : []),
    ...(needsTone ? [tone({ gain, contrast, brightness, gamma, saturation })] : []),
    ...(args.lut === undefined ? [] : [await lutPass(args.lut, context)]),
  ];
}

export const grade: StepFilter<Grade> = {
  video: async (args, context) => (await passesOf(args, context)).flatMap((pass) => pass.filters()),
  async image(image, args, context) {
    const passes = await passesOf(args, context);
    const raster = await toRaster(image);
    const { data, channels } = raster;
    const pixels = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
    for (let start = 0; start < pixels.length; start += PIXELS_PER_TURN * channels) {
      for (const { paint } of passes) paint(pixels.subarray(start, start + PIXELS_PER_TURN * channels), channels);
      await setImmediate();
    }
    return fromRaster(raster);
  },
};
