import { Ratio, type Ticks } from '#core';
import { graphText } from '../ffmpeg/graph.js';
import { runFfmpeg } from '../ffmpeg/run.js';
import { checkCount } from '../picture/check.js';
import { numbered, setPts, timeBase } from '../picture/clock.js';
import { EVERY_FRAME, NO_METADATA, REPEATABLE } from '../picture/command.js';
import { PICTURE } from '../picture/graph.js';
import type { Workshop } from '../workshop.js';
import type { Reel } from './encoding.js';

/** A GIF counts in hundredths of a second, and browsers show a frame of less than two for ten. */
const HUNDREDTHS = 100;
const SHORTEST_DELAY = 2;
const LONGEST_DELAY = 65_535;
/** Up to this CRF the palette is full. From there it halves as a video's bytes would. */
const FULL_PALETTE_CRF = 20;

const timeOf = (frame: Ticks, rate: Ratio) => Ratio.round(Ratio.div([frame * HUNDREDTHS, 1], rate));

/** The frames to write, given a hash of each: a repeat only lengthens the one before. */
export function framesToShow(hashes: readonly string[], rate: Ratio): Ticks[] {
  const shown = [0];
  const end = timeOf(hashes.length, rate);
  for (const [frame, hash] of hashes.entries()) {
    const last = shown.at(-1) ?? 0;
    const [time, since] = [timeOf(frame, rate), timeOf(last, rate)];
    const due = hash !== hashes[last] || timeOf(frame + 1, rate) - since > LONGEST_DELAY;
    if (due && Math.min(time - since, end - time) >= SHORTEST_DELAY) shown.push(frame);
  }
  return shown;
}

/** An expression that holds for just these frames. It is a tree of their runs, since ffmpeg limits its depth. */
function among(frames: readonly Ticks[]): string {
  const [first = 0, last = 0, half] = [frames[0], frames.at(-1), frames.length >> 1];
  if (last - first < frames.length) return `between(n,${first},${last})`;
  return `if(lt(n,${frames[half]}),${among(frames.slice(0, half))},${among(frames.slice(half))})`;
}

/** A pass of its own, because one graph that made the palette and used it would hold every frame. */
async function survey({ input, frames, rate, crf }: Reel, workshop: Workshop) {
  const colours = Math.max(4, Math.round(256 / 2 ** (Math.max(0, crf - FULL_PALETTE_CRF) / 6)));
  const chains = [
    { inputs: ['0:v'], filters: [...numbered(0, rate), { name: 'split' }], outputs: [PICTURE, 'colours'] },
    { inputs: ['colours'], filters: [{ name: 'palettegen', options: { max_colors: colours } }], outputs: ['palette'] },
  ];
  const palette = workshop.cache.scratch('png');
  const lines: Buffer[] = [];
  const outputs = [
    { options: [...EVERY_FRAME, '-f', 'framehash', '-hash', 'murmur3'], onData: (data: Buffer) => lines.push(data) },
    { options: ['-map', '[palette]', '-c:v', 'png', '-f', 'image2pipe'], path: palette },
  ];
  await runFfmpeg({ inputs: [input], graph: await graphText(chains, workshop), outputs }, workshop);
  const hashes = [...`${Buffer.concat(lines)}`.matchAll(/^0,.*?(\w{32})/gm)].map(([, hash = '']) => hash);
  checkCount('The animation', hashes.length, frames);
  return { palette, hashes };
}

/** A pattern stays put from frame to frame and packs well. Diffusion leaves colours that are in the palette alone. */
function ditherOf({ crf, drawn }: Reel): Record<string, string | number> {
  if (crf > FULL_PALETTE_CRF) return { dither: 'none' };
  return drawn ? { dither: 'sierra2_4a' } : { dither: 'bayer', bayer_scale: 4 };
}

export async function writeGif(reel: Reel, path: string, workshop: Workshop): Promise<void> {
  const { input, frames, rate } = reel;
  const { palette, hashes } = await survey(reel, workshop);
  const shown = framesToShow(hashes, rate);
  const stamps = [timeBase([1, HUNDREDTHS]), setPts(`round(N*${HUNDREDTHS * rate[1]}/${rate[0]})`)];
  const chains = [
    { inputs: ['0:v'], filters: [...stamps, { name: 'select', options: { expr: among(shown) } }], outputs: ['shown'] },
    { inputs: ['shown', '1:v'], filters: [{ name: 'paletteuse', options: ditherOf(reel) }], outputs: [PICTURE] },
  ];
  const lastDelay = Math.max(SHORTEST_DELAY, timeOf(frames, rate) - timeOf(shown.at(-1) ?? 0, rate));
  const timing = ['-enc_time_base', `1:${HUNDREDTHS}`, '-final_delay', lastDelay, '-loop', 0];
  const options = [...EVERY_FRAME, ...REPEATABLE, ...NO_METADATA, ...timing, '-c:v', 'gif', '-f', 'gif'];
  const job = { inputs: [input, { path: palette }], graph: await graphText(chains, workshop) };
  const written = await runFfmpeg({ ...job, outputs: [{ path, options }] }, workshop);
  checkCount('The GIF', written.frames, shown.length);
}
