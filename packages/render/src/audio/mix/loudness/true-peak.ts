import type { Samples } from '../../../source/audio/pcm.js';

/** The highest amplitude, between the samples too, of `count` samples of one channel from the index `first`. */
export type PeakFinder = (block: Samples, first: number, count: number, stride: number) => number;

/** A finder reads up to this many samples on each side. */
export const MOST_TAPS = 16;

function kernelOf(taps: number, shift: number): Float64Array {
  return Float64Array.from({ length: 2 * taps + 1 }, (_, tap) => {
    const angle = Math.PI * (tap - taps - shift);
    return (Math.sin(angle) / angle) * Math.cos(angle / (2 * taps + 2)) ** 2;
  });
}

function highestSample(block: Samples, first: number, end: number, stride: number): number {
  let highest = 0;
  for (let index = first; index < end; index += stride) {
    const size = Math.abs(block[index] as number);
    if (size > highest) highest = size;
  }
  return highest;
}

/** The higher of the amplitudes at a quarter and at half of a `step` from a sample. */
function between(block: Samples, index: number, step: number, quarter: Float64Array, half: Float64Array): number {
  let near = 0;
  let far = 0;
  for (let tap = 0, at = index - (quarter.length >> 1) * step; tap < quarter.length; tap++, at += step) {
    near += (quarter[tap] as number) * (block[at] as number);
    far += (half[tap] as number) * (block[at] as number);
  }
  return Math.max(Math.abs(near), Math.abs(far));
}

/** Looks beside each crest that has at least `share` of the highest sample, towards its higher neighbour. */
function peakFinder(taps: number, share: number, floor = 0): PeakFinder {
  const [quarter, half] = [kernelOf(taps, 0.25), kernelOf(taps, 0.5)];
  return (block, first, count, stride) => {
    const end = first + count * stride;
    let peak = highestSample(block, first, end, stride);
    if (peak <= floor) return peak;
    for (let index = first, least = Math.max(floor, peak * share); index < end; index += stride) {
      const sample = block[index] as number;
      if (Math.abs(sample) <= least) continue;
      const before = block[index - stride] as number;
      const after = block[index + stride] as number;
      if ((sample - before) * (sample - after) < 0) continue;
      peak = Math.max(peak, between(block, index, (after - before) * sample > 0 ? stride : -stride, quarter, half));
    }
    return peak;
  };
}

/** For a limiter, which needs the peak of every short cell. It may read 0.2 dB low in hiss. */
export const quickPeak = peakFinder(8, 0.75);
/** For judging whether a finished track passes `limit`. It does not look between samples that are far below that. */
export const peakNear = (limit: number) => peakFinder(MOST_TAPS, 0.55, 0.45 * limit);
