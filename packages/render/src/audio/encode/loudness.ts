import { CutlogError, type Finishes } from '#core';
import type { RenderContext } from '../../context.js';
import { workingRaw } from '../../source/audio/pcm.js';
import { enveloped } from '../mix/envelope.js';
import type { KeyedSound } from '../mix/keyed.js';
import { withHighPeaks } from '../mix/loudness/high-peaks.js';
import { GATE_SECONDS, type Levelling, levelling, loudnessOf, SILENCE_LUFS, withGain } from '../mix/loudness/level.js';
import { measureLoudness } from '../mix/loudness/meter.js';
import { type LoudnessScan, scanLoudness } from '../mix/loudness/scan.js';
import { sumLevels } from '../mix/loudness/sum-levels.js';
import { applyMaster, type Master } from '../mix/master.js';
import { PcmCache } from '../mix/pcm-cache.js';
import { fromDecibels, toDecibels } from '../plan/decibels.js';
import type { AudioPlan } from '../plan/plan.js';
import { scanTrack } from './aac/scan-track.js';
import { segmentSeconds, suitsSegments } from './aac/segments.js';

type Target = Finishes['loudness'];

/** A lossy encoder moves peaks. Leaving it room usually saves a second encode. */
const HEADROOM_DB = { lossless: 0.15, lossy: 0.7 };
const MARGIN_DB = 0.2;
const AIMED_LU = 0.5;
const PROMISED_LU = 1;
/** A file that misses by more has its mix scanned, and not only the materials. */
const SUMMED_LU = 0.25;
/** The gain that is usually enough to make up for what the limiter takes. */
const DRIVE_DB = 0.5;
/** How far the peak that is found in a mix may be over the sum of those found in its materials. */
const PEAKS_DIFFER_DB = 0.3;
const ATTEMPTS = 6;
/** ffmpeg prints the peak with three decimals. */
const PEAK_ROUNDING = 0.0005;
/** Meters differ by less than this in the true peak that they find. */
const METERS_DIFFER_DB = 0.1;
/** How often peaks are lowered only where they are too high, before the ceiling of the whole piece is. */
const LOCAL_ATTEMPTS = 3;
/** A change to the limiter that is this far inside a block leaves the blocks beside it as they are. */
const INSIDE_SECONDS = 1.2;
/** Sound this near to a peak that was too high is given this much more room than it lacked. */
const [NEAR_SECONDS, ROOM_DB] = [0.25, 0.5];

const toleranceAt = (attempt: number) => (attempt > 1 ? PROMISED_LU - MARGIN_DB : AIMED_LU);

function outOfReach(target: Target, { lufs, truePeak }: Target): CutlogError {
  const [asked, got] = [
    `${target.lufs} LUFS under ${target.truePeak}`,
    `${lufs.toFixed(1)} LUFS at ${truePeak.toFixed(1)}`,
  ];
  return new CutlogError('OUT_OF_RANGE', `loudness asks for ${asked} dBTP, and this sound reaches ${got} dBTP`, {
    hint: 'Set `loudness` again with a lower `lufs` or a higher `truePeak`',
    details: { lufs, truePeak },
  });
}

/** Tracks that are heard together take the gain that their sum needs, and so keep their balance. */
async function scanInSum(own: LoudnessScan, sum: AudioPlan, context: RenderContext): Promise<LoudnessScan> {
  const sound = await applyMaster(sum, new PcmCache(workingRaw(sum.encoding), context));
  const all = await scanLoudness(sound, sum.length, sum.encoding, context);
  return { ...all, peaks: all.peaks.map((peak, cell) => Math.max(peak, own.peaks[cell] ?? 0)) };
}

/** What an encoded track measures. One that is made of segments is measured by block, and says where its peaks are. */
async function measure(
  path: string,
  plan: AudioPlan,
  context: RenderContext,
): Promise<Target & { scan?: LoudnessScan }> {
  if (!suitsSegments(plan)) {
    const { lufs, peak } = await measureLoudness(path, context);
    return { lufs, truePeak: toDecibels(peak + PEAK_ROUNDING) };
  }
  const scan = await scanTrack(path, plan, context);
  const peak = scan.peaks.reduce((most, own) => Math.max(most, own), 0);
  return { lufs: loudnessOf(scan), truePeak: toDecibels(peak) + METERS_DIFFER_DB, scan };
}

/**
 * Overstates a sound's peaks where it was encoded with one over `highestDb`, so that the limiter leaves more room there.
 * The rest of that segment of `seconds` is given a little too, as a new encoding raises other peaks than the last did.
 */
function withRoom(sound: LoudnessScan, encoded: LoudnessScan, highestDb: number, seconds: number): LoudnessScan {
  const peaks = sound.peaks.slice();
  const cellAt = (time: number) => Math.max(0, Math.round((time * sound.sampleRate) / sound.cell));
  const raise = (start: number, end: number, decibels: number) => {
    const [gain, last] = [fromDecibels(decibels), Math.min(cellAt(end), peaks.length)];
    for (let at = cellAt(start); at < last; at++) {
      peaks[at] = Math.max(peaks[at] as number, (sound.peaks[at] as number) * gain);
    }
  };
  for (const [index, peak] of encoded.peaks.entries()) {
    const over = toDecibels(peak) - highestDb;
    if (over <= 0) continue;
    const time = (index * encoded.cell) / encoded.sampleRate;
    const block = Math.floor(time / seconds) * seconds;
    raise(block + INSIDE_SECONDS, block + seconds - INSIDE_SECONDS, Math.min(over, ROOM_DB) + MARGIN_DB);
    raise(time - NEAR_SECONDS, time + NEAR_SECONDS, over + ROOM_DB);
  }
  return { ...sound, peaks };
}

/** The levelling for a target, from the levels of the materials. The mix is read only where it may pass the ceiling. */
async function levelFromMaterials(sound: Master, lufs: number, ceiling: number, plan: AudioPlan, pcm: PcmCache) {
  let scan = await sumLevels(sound, plan, pcm);
  let gainDb = scan ? lufs - loudnessOf(scan) : Number.NaN;
  while (scan && Number.isFinite(gainDb)) {
    // In whole decibels, so that most cuts leave it as it was.
    const knownDb = Math.floor(ceiling - gainDb - DRIVE_DB);
    scan = await withHighPeaks(scan, fromDecibels(knownDb - PEAKS_DIFFER_DB), sound, plan.encoding, pcm.context);
    const levels = levelling(scan, lufs, ceiling);
    if (ceiling - levels.gainDb >= knownDb) return { scan, levels };
    gainDb = levels.gainDb;
  }
  return undefined;
}

/** Has `write` encode the sound to `path`, at new levels if need be, until the file itself meets the target. */
export async function meetLoudness(
  target: Target,
  { sound, path, write }: { sound: Master; path: string; write(sound: KeyedSound): Promise<void> },
  plan: AudioPlan,
  pcm: PcmCache,
): Promise<void> {
  const { encoding, length, window, sum } = plan;
  const { context } = pcm;
  const isMeasurable = !sum && window.length >= length && length > GATE_SECONDS * encoding.sampleRate;
  let aim = target.lufs;
  let ceiling = target.truePeak - HEADROOM_DB[encoding.bitRate === null ? 'lossless' : 'lossy'];
  const writeAt = ({ gainDb, limiter }: Levelling) =>
    write(enveloped(sound, limiter, encoding.channels, fromDecibels(gainDb)));

  /** Measures what was written, and if its loudness is within `tolerance`, first lowers the peaks that are too high. */
  async function measureAndMend(scan: LoudnessScan, { gainDb }: Levelling, tolerance: number) {
    let reading = await measure(path, plan, context);
    const isLoudEnough = !isMeasurable || Math.abs(target.lufs - reading.lufs) <= tolerance;
    for (let [tries, peaks] = [0, scan]; isLoudEnough && tries < LOCAL_ATTEMPTS; tries++) {
      if (!reading.scan || reading.truePeak <= target.truePeak) break;
      peaks = withRoom(peaks, reading.scan, target.truePeak - METERS_DIFFER_DB, segmentSeconds(plan));
      await writeAt(withGain(peaks, gainDb, ceiling));
      reading = await measure(path, plan, context);
    }
    return reading;
  }

  // A sum of levels can be wrong, so it serves only where the file is measured, and agrees with it.
  const summed = isMeasurable && suitsSegments(plan) && (await levelFromMaterials(sound, aim, ceiling, plan, pcm));
  if (summed) {
    await writeAt(summed.levels);
    const { lufs, truePeak } = await measureAndMend(summed.scan, summed.levels, SUMMED_LU);
    if (truePeak <= target.truePeak && Math.abs(target.lufs - lufs) <= SUMMED_LU) return;
  }

  const own = await scanLoudness(sound, length, encoding, context);
  const scanned = sum ? await scanInSum(own, sum, context) : own;
  for (let attempt = 1; ; attempt++) {
    const levels = levelling(scanned, aim, ceiling);
    const { lufs } = levels;
    await writeAt(levels);
    if (!Number.isFinite(lufs)) return;
    const reading = await measureAndMend(scanned, levels, toleranceAt(attempt));
    const heard = isMeasurable && reading.lufs > SILENCE_LUFS ? reading.lufs : lufs;
    const [short, over] = [target.lufs - heard, reading.truePeak - target.truePeak];
    const isLast = attempt === ATTEMPTS || (aim - lufs > AIMED_LU && over <= 0);
    if (over <= 0 && Math.abs(short) <= toleranceAt(isLast ? ATTEMPTS : attempt)) return;
    if (isLast) throw outOfReach(target, { ...reading, lufs: heard });
    if (over > 0) ceiling -= over + MARGIN_DB * attempt;
    aim = lufs + short;
  }
}
