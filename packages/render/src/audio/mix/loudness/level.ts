import { fromDecibels, toDecibels } from '../../plan/decibels.js';
import { type Envelope, envelopeUnder } from '../envelope.js';
import type { LoudnessScan } from './scan.js';

/** A gain, then a limiter, and the loudness that they give. */
export interface Levelling {
  gainDb: number;
  limiter: Envelope;
  lufs: number;
}

export const GATE_SECONDS = 0.4;
export const SILENCE_LUFS = -70;
const OVERLAP = 4;
const RELATIVE_GATE = 0.1;
/** The hold outlasts half a period of the lowest notes, so the limiter turns them down and does not bend them. */
const LIMITING = { attack: 0.003, hold: 0.015, release: 0.06 };
/** The most gain that is added to make up for what the limiter takes. */
const MOST_DRIVE_DB = 30;
/** The gain is a whole number of these, so that most cuts leave it as it was, and with it the sound before them. */
const STEP_DB = 0.2;

const lufsOf = (power: number) => 10 * Math.log10(power) - 0.691;
const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Integrated loudness, or minus infinity for silence. A sound shorter than one gate is measured as a whole. */
export function loudnessOf(
  { powers, cell, sampleRate }: Omit<LoudnessScan, 'peaks'>,
  gain = 1,
  limiter?: Envelope,
): number {
  const hop = Math.round((GATE_SECONDS * sampleRate) / OVERLAP / cell);
  const hops: number[] = [];
  for (let first = 0; first < powers.length; first += hop) {
    let sum = 0;
    for (let at = first; at < Math.min(first + hop, powers.length); at++) {
      const level = limiter?.gains[at] ?? 1;
      sum += (powers[at] as number) * level * level;
    }
    hops.push(sum * gain ** 2);
  }
  const gates = Array.from({ length: Math.max(1, Math.floor(powers.length / hop) - OVERLAP + 1) }, (_, at) => {
    const sum = hops.slice(at, at + OVERLAP).reduce((total, part) => total + part, 0);
    return sum / Math.min(OVERLAP * hop, powers.length);
  });
  const heard = gates.filter((power) => lufsOf(power) > SILENCE_LUFS);
  const floor = mean(heard) * RELATIVE_GATE;
  return heard.length === 0 ? Number.NEGATIVE_INFINITY : lufsOf(mean(heard.filter((power) => power > floor)));
}

/** A gain, with the limiter that then keeps every peak under the ceiling. */
export function withGain(scan: LoudnessScan, gainDb: number, ceilingDb: number): Levelling {
  const { peaks, cell, sampleRate } = scan;
  const highest = fromDecibels(ceilingDb - gainDb);
  const depths = new Float32Array(peaks.length);
  for (let at = 0; at < peaks.length; at++) {
    if ((peaks[at] as number) > highest) depths[at] = toDecibels((peaks[at] as number) / highest);
  }
  const limiter = envelopeUnder(depths, cell, sampleRate, LIMITING);
  return { gainDb, limiter, lufs: loudnessOf(scan, fromDecibels(gainDb), limiter) };
}

/** The levelling that comes nearest to a loudness with no peak over the ceiling. Silence is given no gain. */
export function levelling(scan: LoudnessScan, lufs: number, ceilingDb: number): Levelling {
  const own = loudnessOf(scan, 1);
  if (!Number.isFinite(own)) return withGain(scan, 0, ceilingDb);
  let steps = Math.round((lufs - own) / STEP_DB);
  let [least, most] = [steps - MOST_DRIVE_DB / STEP_DB, steps + MOST_DRIVE_DB / STEP_DB];
  const missOf = (tried: Levelling) => Math.abs(lufs - tried.lufs);
  let [best, last]: (Levelling | undefined)[] = [];
  for (;;) {
    const tried = withGain(scan, steps * STEP_DB, ceilingDb);
    if (!best || missOf(tried) < missOf(best)) best = tried;
    if (tried.lufs < lufs) least = steps + 1;
    else most = steps - 1;
    if (missOf(best) <= STEP_DB / 2 || least > most) return best;
    // The harder the limiter works, the less a step adds.
    const slope: number = last ? (tried.lufs - last.lufs) / (tried.gainDb - last.gainDb) : 1;
    const next: number = slope > 0 ? steps + (lufs - tried.lufs) / slope / STEP_DB : (least + most) / 2;
    [steps, last] = [Math.min(most, Math.max(least, Math.round(next))), tried];
  }
}
