import { Ratio } from '#core';
import { graphText } from '../ffmpeg/graph.js';
import { runFfmpeg } from '../ffmpeg/run.js';
import { fps, numbered } from '../picture/clock.js';
import { EVERY_FRAME, NO_METADATA, REPEATABLE } from '../picture/command.js';
import { PICTURE } from '../picture/graph.js';
import type { Workshop } from '../workshop.js';
import type { Reel } from './reel.js';
import { HUNDREDTHS, only, schedule } from './schedule.js';

/** The default CRF gives a quality of 80, and the worst gives 0. */
const qualityOf = (crf: number) => Math.max(0, Math.round(Math.min(100 - crf, 132 - 2.6 * crf)));

/** The encoder itself turns a repeated frame into a longer one. */
export async function writeWebp(reel: Reel, path: string, workshop: Workshop): Promise<void> {
  const { input, rate, crf } = reel;
  const chain = { inputs: ['0:v'], filters: numbered(0, rate), outputs: [PICTURE] };
  // A frame that is too brief for browsers gives way to a repeat of the one before.
  const tooFast = Ratio.toNumber(rate) >= HUNDREDTHS;
  const thinned = tooFast ? [only(await schedule(reel, [chain], [], workshop)), fps(rate)] : [];
  const graph = await graphText([{ ...chain, filters: [...chain.filters, ...thinned] }], workshop);
  const quality = crf === 0 ? ['-lossless', 1] : ['-quality', qualityOf(crf)];
  const encoder = ['-c:v', 'libwebp_anim', '-pix_fmt', 'bgra', ...quality];
  const options = [...EVERY_FRAME, ...REPEATABLE, ...NO_METADATA, ...encoder, '-loop', 0, '-f', 'webp'];
  await runFfmpeg({ inputs: [input], graph, outputs: [{ path, options }] }, workshop);
}
