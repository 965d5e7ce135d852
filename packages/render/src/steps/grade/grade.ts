import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type BuiltInSteps, parseCube } from '#core';
import { each, GAMMA, lightOf, signalOf } from '../../filtergraph/light.js';
import { tabulated } from '../../filtergraph/tone-map.js';
import { colourIn, isHdr } from '../../filtergraph/working-format.js';
import { paintDeep } from '../../raster/deep.js';
import { samplesOf } from '../../raster/raster.js';
import type { WorkingFormat } from '../../types/colour.js';
import type { Filter, PictureContext, StepFilter } from '../../types/filter.js';
import { inPlace } from '../in-place.js';
import { inRgb } from '../yuv.js';
import { gainFor, light, NEUTRAL_KELVIN } from './light.js';
import { lookUp } from './look-up.js';
import { type Pass, signedPower } from './pass.js';
import { tone } from './tone.js';

type Grade = BuiltInSteps['grade'];

/** Beyond this, so much is clipped that only RGB takes the highlights to white. */
const MOST_STOPS_IN_YUV = 1;
const PIXELS_PER_TURN = 2 ** 20;

const luts = new LRUCache<string, Pass>({ max: 4 });

async function lutPass(sha256: string, { read }: PictureContext): Promise<Pass> {
  // What is read goes into the key, so the file is read even when its table is at hand.
  const bytes = await read(sha256);
  // Only a title or a comment can be in a code page, and neither is used.
  const { legacyHookDecode } = await import('@exodus/bytes/encoding.js');
  const pass = luts.get(sha256) ?? lookUp(parseCube(legacyHookDecode(bytes)));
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

/** A grade means on HDR what it means on SDR, so it is done on the same kind of signal, with nothing clipped. */
function hdrFilters(passes: readonly Pass[], working: WorkingFormat): Filter[] {
  if (passes.length === 0) return [];
  const colour = colourIn(working);
  const table = tabulated((signal) => {
    const before = each(lightOf(signal, colour), (light) => signedPower(light, 1 / GAMMA));
    const after = passes.reduce((graded, pass) => pass.unclipped(graded), before);
    return signalOf(
      each(after, (value) => signedPower(value, GAMMA)),
      working.transfer,
    );
  });
  return inRgb('gbrp10le', [table], working);
}

export const grade: StepFilter<Grade> = {
  async video(args, context) {
    const [passes, { format }] = [await passesOf(args, context), context];
    return isHdr(format) ? hdrFilters(passes, format) : passes.flatMap((pass) => pass.filters(format));
  },
  image: inPlace(async (raster, args, context) => {
    const passes = await passesOf(args, context);
    const [pixels, { channels }, painters] = [samplesOf(raster), raster, passes.map(({ paint }) => paint)];
    for (let start = 0; start < pixels.length; start += PIXELS_PER_TURN * channels) {
      const end = start + PIXELS_PER_TURN * channels;
      if (pixels instanceof Uint16Array) paintDeep(raster, [start, end], painters);
      else for (const paint of painters) paint(pixels.subarray(start, end), channels);
      await setImmediate();
    }
  }),
};
