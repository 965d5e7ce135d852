import { readFile, writeFile } from 'node:fs/promises';
import { type Format, finished, outputOf, type Timeline } from '#core';
import { PACKET, steadyPackets, suitsSplicing } from '../audio/encode/aac/plan.js';
import { scanTrack } from '../audio/encode/aac/scan-track.js';
import { suitsSegments } from '../audio/encode/aac/segments.js';
import { type AudioPlan, encodeAudio, planAudio, planSoundTracks } from '../audio/encode/tracks.js';
import { rangesThatMayClip } from '../audio/mix/limiter.js';
import { loudnessOf, SILENCE_LUFS } from '../audio/mix/loudness/level.js';
import { measureLoudness } from '../audio/mix/loudness/meter.js';
import { scanPowers } from '../audio/mix/loudness/scan.js';
import { applyMaster } from '../audio/mix/master.js';
import { PcmCache } from '../audio/mix/pcm-cache.js';
import { losslessOutput } from '../audio/plan/plan.js';
import type { RenderContext } from '../context.js';
import { workingRaw } from '../source/audio/pcm.js';
import type { SoundSource } from '../source/audio/track.js';

const VERSION = 1;
const CELLS_PER_SECOND = 50;
/** Sources of which less is heard are not worth measuring whole. */
const LEAST_SHARE = 1 / 4;

const cellOf = ({ encoding }: AudioPlan) => Math.round(encoding.sampleRate / CELLS_PER_SECOND);

async function getSourcePowers(
  { source, length }: { source: SoundSource; length: number },
  plan: AudioPlan,
  pcm: PcmCache,
  context: RenderContext,
): Promise<Float32Array> {
  const cells = { cell: cellOf(plan), first: 0, count: Math.ceil(length / cellOf(plan)) };
  const inputs = { version: VERSION, build: plan.build, raw: pcm.raw, source, cells };
  const { path } = await context.cache.getOrCreate({ kind: 'loudness', extension: 'f32', inputs }, async (draft) =>
    writeFile(draft, await scanPowers(await pcm.source(source), cells, pcm.raw, context.signal)),
  );
  return new Float32Array(new Uint8Array(await readFile(path)).buffer);
}

/** Each source is measured once. Only where none plays alone at a steady level is the piece itself read. */
async function measureFromSources(plan: AudioPlan, context: RenderContext): Promise<number> {
  const { piece, window, encoding } = plan;
  const [pcm, cell] = [new PcmCache(workingRaw(encoding), context), cellOf(plan)];
  const powers = new Float32Array(Math.ceil(window.length / cell)).fill(Number.NaN);
  const sources = new Map<number, Float32Array>();
  const inputsAt = new Uint32Array(powers.length);
  for (const { start, length } of piece.mixInputs) {
    for (let at = Math.floor(start / cell); at * cell < start + length; at++) inputsAt[at] = (inputsAt[at] ?? 0) + 1;
  }
  for (const input of piece.mixInputs) {
    const material = piece.materials[input.material];
    if (material?.kind !== 'source') continue;
    const own = sources.get(input.material) ?? (await getSourcePowers(material, plan, pcm, context));
    sources.set(input.material, own);
    const { first, count } = steadyPackets(input, [0, material.length], plan, -1);
    const lead = Math.round((input.from - input.start) / cell);
    for (let at = Math.ceil((first * PACKET) / cell); (at + 1) * cell <= (first + count) * PACKET; at++) {
      if (inputsAt[at] === 1) powers[at] = (own[at + lead] ?? 0) * input.gain ** 2;
    }
  }
  const { read } = await applyMaster(plan, pcm);
  for (let first = 0; first < powers.length; first++) {
    let count = 0;
    while (Number.isNaN(powers[first + count])) count++;
    if (count > 0) powers.set(await scanPowers(read, { cell, first, count }, pcm.raw, context.signal), first);
  }
  return loudnessOf({ powers, cell, sampleRate: encoding.sampleRate });
}

/** A spliced track costs only its seams, and so must its measure. Any other is measured as it was encoded. */
function suitsSources(plan: AudioPlan): boolean {
  const total = plan.piece.materials.reduce((sum, { length }) => sum + length, 0);
  return suitsSplicing(plan) && plan.length >= total * LEAST_SHARE && rangesThatMayClip(plan).length === 0;
}

async function measure(plan: AudioPlan, context: RenderContext): Promise<number> {
  if (suitsSources(plan)) return measureFromSources(plan, context);
  const { path } = await encodeAudio(plan, context);
  if (suitsSegments(plan)) return loudnessOf(await scanTrack(path, plan, context));
  return (await measureLoudness(path, context, { findPeak: false })).lufs;
}

/** The integrated loudness of a render, or null for silence. It is kept by the sound's plan, which no picture is part of. */
export async function getRenderLufs(timeline: Timeline, format: Format | undefined, context: RenderContext) {
  const whole = finished(timeline);
  const [only, other] = await planSoundTracks(whole, outputOf(timeline, format), context);
  // Several tracks are measured as one would hold them.
  const plan = only && !other ? only.plan : await planAudio(whole, losslessOutput(whole), context);
  return context.cache.remember('loudness', { version: VERSION, render: plan }, async () => {
    const lufs = await measure(plan, context);
    return lufs > SILENCE_LUFS ? Number(lufs.toFixed(1)) || 0 : null;
  });
}
