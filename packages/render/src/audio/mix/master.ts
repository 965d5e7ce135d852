import type { Range } from '#core';
import { addTo, amplified, type Overlay, type Reader, summed, workingRaw } from '../../source/audio/pcm.js';
import type { Shape } from '../../source/audio/track.js';
import type { Mix } from '../plan/music.js';
import type { AudioPlan } from '../plan/plan.js';
import { findDucking } from './ducking.js';
import { type Envelope, enveloped } from './envelope.js';
import { amplify, fadeEdges } from './fade.js';
import { inputsIn, type KeyedSound } from './keyed.js';
import { limited, rangesThatMayClip } from './limiter.js';
import { type Part, partsOf } from './parts.js';
import type { PcmCache } from './pcm-cache.js';
import { sumInputs } from './sum.js';

/** No ramp at an edge and no limiter reaches further than this. */
const REACH_SECONDS = 0.1;

function widened({ start, end }: Range, { sampleRate }: Shape): Range {
  const reach = Math.ceil(sampleRate * REACH_SECONDS);
  return { start: start - reach, end: end + reach };
}

/** A mixed sound on the piece's time. A loop keeps its period, and each join is treated as a cut. */
function laidOver(read: Reader, mix: Mix, shape: Shape): Reader {
  const { start, length, loop, gain, fade, levels } = mix;
  const { channels } = shape;
  const stop = Math.min(loop ? Number.POSITIVE_INFINITY : start + length, mix.end ?? Number.POSITIVE_INFINITY);
  const laid: Reader = (from, count) => {
    const parts: Overlay[] = [];
    const end = Math.min(from + count, stop);
    for (let position = Math.max(from, start); position < end; ) {
      const offset = (position - start) % length;
      const taken = Math.min(end - position, length - offset);
      const turn = position - offset;
      const edges = { length: Math.min(length, stop - turn), enters: turn === 0 && mix.from === 0 ? 1 : 0, leaves: 0 };
      parts.push({ at: position - from, samples: fadeEdges(read(mix.from + offset, taken), offset, edges, shape) });
      position += taken;
    }
    const samples = summed(parts, count, shape);
    const place = { offset: from, channels };
    amplify(samples, place, (at) => (at - start) / fade.in, start, start + fade.in);
    amplify(samples, place, (at) => (fade.end - 1 - at) / fade.out, fade.end - fade.out, fade.end);
    return amplified(samples, gain);
  };
  return levels ? sumInputs(levels, [laid], shape) : laid;
}

/** A mix without what happens only after a range. */
function mixIn({ fade, levels, ...mix }: Mix, range: Range) {
  const isFading = fade.end - fade.out < range.end;
  return { ...mix, fade: isFading ? fade : { in: fade.in }, levels: levels && inputsIn(levels, range) };
}

/** The clips and the sounds that are tied to them. */
async function openPiece({ version, build, piece }: AudioPlan, pcm: PcmCache): Promise<KeyedSound> {
  const { raw } = pcm;
  const keyOf = (range: Range) => {
    const inputs = inputsIn(piece.mixInputs, widened(range, raw));
    const used = [...new Set(inputs.map(({ material }) => material))];
    const renumbered = inputs.map((input) => ({ ...input, material: used.indexOf(input.material) }));
    return { version, build, raw, range, materials: used.map((index) => piece.materials[index]), inputs: renumbered };
  };
  return { read: await pcm.mixdown(piece), keyOf };
}

type MixedSound = KeyedSound & { ducking?: Envelope };

async function openMixes(plan: AudioPlan, own: Promise<KeyedSound>, pcm: PcmCache): Promise<MixedSound[]> {
  const { mixes, sum } = plan;
  const { raw } = pcm;
  const listen = async () => {
    if (!sum) return findDucking(await own, plan, pcm);
    const all = pcm.as(workingRaw(sum.encoding));
    return findDucking(await openPiece(sum, all), sum, all);
  };
  const [ducking, ...readers] = await Promise.all([
    mixes.some(({ duckDb }) => duckDb > 0) && listen(),
    ...mixes.map(({ source }) => pcm.source(source)),
  ]);
  return mixes.map((mix, index) => {
    const read = laidOver(readers[index] as Reader, mix, raw);
    const sound = { read, keyOf: (range: Range) => mixIn(mix, widened(range, raw)) };
    if (!ducking || mix.duckDb <= 0) return sound;
    const envelope = ducking(mix.duckDb);
    return { ...enveloped(sound, envelope, raw.channels), ducking: envelope };
  });
}

/** The piece with its mixes and fades: all but its loudness. */
export interface Master extends KeyedSound {
  parts(): Part[];
}

export async function applyMaster(plan: AudioPlan, pcm: PcmCache): Promise<Master> {
  const { length, fade, encoding, highestLimited } = plan;
  const { channels } = pcm.raw;
  const piece = openPiece(plan, pcm);
  const [own, added] = await Promise.all([piece, openMixes(plan, piece, pcm)]);
  const read: Reader = (offset, count) => {
    const block = own.read(offset, count);
    for (const sound of added) addTo(block, sound.read(offset, count), 0);
    // Nothing is heard past the end, though a mix may go on and a measure may look there.
    block.fill(0, Math.max(0, length - offset) * channels);
    amplify(block, { offset, channels }, (at) => at / fade.in, 0, fade.in);
    return amplify(block, { offset, channels }, (at) => (length - 1 - at) / fade.out, length - fade.out, length);
  };
  const keyOf = (range: Range) => ({
    sounds: [own, ...added].map((sound) => sound.keyOf(range)),
    fadeIn: range.start < fade.in ? fade.in : 0,
    ending: range.end > length - fade.out ? { length, fade: fade.out } : null,
  });
  const parts = () =>
    partsOf(
      plan,
      added.map(({ ducking }) => ducking),
    );
  // A loudness sets the level afterwards, and has a limiter of its own.
  if (plan.loudness) return { read, keyOf, parts };
  const ranges = rangesThatMayClip(plan);
  return {
    parts,
    read: limited(read, ranges, encoding, highestLimited),
    keyOf(range) {
      const near = widened(range, encoding);
      const limiting = ranges
        .map(({ start, end }) => [Math.max(start, near.start), Math.min(end, near.end)] as const)
        .filter(([start, end]) => start < end);
      return { sound: keyOf(near), limiting, isLossless: encoding.bitRate === null, highestLimited };
    },
  };
}
