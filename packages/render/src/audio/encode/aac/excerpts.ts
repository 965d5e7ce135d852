import { stat } from 'node:fs/promises';
import { CutlogError, throwIfAborted } from '#core';
import type { RenderContext } from '../../../context.js';
import { runFfmpeg } from '../../../ffmpeg/run.js';
import { framed } from '../../../formats/aac/adts.js';
import { silentPacket } from '../../../formats/aac/packet.js';
import { bytesPerSample, type Raw, rawOutput, readRaw, summed, workingRaw } from '../../../source/audio/pcm.js';
import { applyMaster } from '../../mix/master.js';
import { PcmCache } from '../../mix/pcm-cache.js';
import type { AudioPlan } from '../../plan/plan.js';
import { PACKET, type Packets } from './plan.js';
import type { AacSource } from './source.js';
import { encoderInput } from './splice.js';

/** Packets of a source, each with its place among those that are decoded. */
type Places = Map<number, number>;

/** A PCM cache that asks `read` for whatever it needs of a source's stored samples. */
function pcmCacheOf(
  aacSources: readonly AacSource[],
  raw: Raw,
  context: RenderContext,
  read: (aac: AacSource, from: number, count: number) => Float64Array,
): PcmCache {
  const readerOf = (aac: AacSource) => (from: number, count: number) => {
    const [start, end] = [Math.max(from, aac.heard[0]), Math.min(from + count, aac.heard[1])];
    const parts = end > start ? [{ at: start - from, samples: read(aac, start, end - start) }] : [];
    return summed(parts, count, raw);
  };
  return new PcmCache(
    raw,
    context,
    aacSources.map((aac) => [aac.source, readerOf(aac)]),
  );
}

/** Plays the seams in silence, to learn which packets they read. Each needs the one before it too. */
async function findNeededPackets(
  plan: AudioPlan,
  seams: readonly Packets[],
  aacSources: readonly AacSource[],
  context: RenderContext,
) {
  const raw = workingRaw(plan.encoding);
  const needed = new Map(aacSources.map((aac) => [aac, new Set<number>()]));
  const pcm = pcmCacheOf(aacSources, raw, context, (aac, from, count) => {
    for (let at = Math.floor(from / PACKET) - 1; at * PACKET < from + count; at++) needed.get(aac)?.add(at);
    return summed([], count, raw);
  });
  for (const _ of encoderInput((await applyMaster(plan, pcm)).read, seams)) throwIfAborted(context.signal);
  let place = 0;
  const placesOf = (packets: Set<number>): Places =>
    new Map([...packets].sort((left, right) => left - right).map((packet) => [packet, place++]));
  return { places: new Map([...needed].map(([aac, packets]) => [aac, placesOf(packets)])), count: place };
}

/** A PCM cache with only the packets that the seams need, decoded in one process. Nothing if any is damaged. */
export async function decodeExcerpts(
  plan: AudioPlan,
  seams: readonly Packets[],
  aacSources: readonly AacSource[],
  context: RenderContext,
): Promise<PcmCache | undefined> {
  const raw = workingRaw(plan.encoding);
  const { places, count } = await findNeededPackets(plan, seams, aacSources, context);
  async function* stream() {
    for (const [aac, own] of places) {
      const packets = [...own.keys()].flatMap((at) => (at < 0 ? silentPacket(raw) : aac.packets(at, 1)));
      yield Buffer.concat(packets.map((packet) => framed(packet, raw)));
    }
  }
  const path = context.cache.scratch('pcm');
  const invocation = {
    inputs: [{ stream: stream(), options: ['-f', 'aac'] }],
    outputs: [{ path, options: rawOutput(raw) }],
  };
  const finished = await context.pool
    .run(() => runFfmpeg(invocation, context), { urgent: true })
    .catch((error: unknown) => {
      if (!(error instanceof CutlogError && error.code === 'RENDER_FAILED' && error.retry === 'no')) throw error;
    });
  if (finished?.messages.length !== 0 || (await stat(path)).size !== count * PACKET * bytesPerSample(raw))
    return undefined;
  return pcmCacheOf(aacSources, raw, context, (aac, from, length) => {
    const place = places.get(aac)?.get(Math.floor(from / PACKET)) as number;
    return readRaw(path, raw, place * PACKET + (from % PACKET), length);
  });
}
