import { setImmediate } from 'node:timers/promises';
import { hasAudio, type Span, type Timeline, throwIfAborted } from '#core';
import { applyMaster } from '../audio/mix/master.js';
import { PcmCache } from '../audio/mix/pcm-cache.js';
import type { RenderContext } from '../context.js';
import { blocksOf, workingRaw } from '../source/audio/pcm.js';
import { planPlainAudio } from './samples.js';

const VERSION = 1;

function peakOf(samples: ArrayLike<number>, from: number, to: number): number {
  let peak = 0;
  for (let index = from; index < to; index++) peak = Math.max(peak, Math.abs(samples[index] as number));
  return peak;
}

/**
 * The highest level in each of `count` equal slices of a span, where 1 is full scale. Only that span is mixed, so
 * the levels are those before `loudness`, which needs the whole piece. Past the end there is silence.
 */
export async function measureRangePeaks(
  timeline: Timeline,
  span: Span,
  count: number,
  context: RenderContext,
): Promise<number[]> {
  const peaks = new Array<number>(count).fill(0);
  if (!hasAudio(timeline)) return peaks;
  const plan = await planPlainAudio(timeline, context);
  const raw = workingRaw(plan.encoding);
  const start = Math.round(span.start * raw.sampleRate);
  const perSlice = ((span.end - span.start) * raw.sampleRate) / count;
  const end = Math.min(plan.length, start + Math.floor(perSlice * count));
  if (end <= start) return peaks;
  const sound = await applyMaster(plan, new PcmCache(raw, context));
  const inputs = { version: VERSION, sound: sound.keyOf({ start, end }), raw, start, end, perSlice, count };
  return context.cache.remember('envelopes', inputs, async () => {
    let done = 0;
    for (const block of blocksOf(sound.read, start, end - start)) {
      const length = block.length / raw.channels;
      const indexOf = (sample: number) => Math.max(0, Math.min(length, sample - done)) * raw.channels;
      for (let slice = Math.floor(done / perSlice); slice < count && slice * perSlice < done + length; slice++) {
        const [from, to] = [Math.floor(slice * perSlice), Math.ceil((slice + 1) * perSlice)];
        peaks[slice] = Math.max(peaks[slice] ?? 0, peakOf(block, indexOf(from), indexOf(to)));
      }
      done += length;
      // Mixing holds the thread, which a server needs for its other calls.
      await setImmediate();
      throwIfAborted(context.signal);
    }
    return peaks.map((peak) => Number(peak.toPrecision(3)));
  });
}
