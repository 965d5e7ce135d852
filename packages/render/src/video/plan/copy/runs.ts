import { open } from 'node:fs/promises';
import { type Size, throwIfAborted } from '#core';
import type { ParameterSets, Patch } from '../../../formats/nal/units.js';
import type { Bitstream } from './bitstreams.js';
import type { Sample } from './packet-file.js';

/** The samples from one keyframe at which a copy can start to the next. */
export interface Run {
  samples: Sample[];
  /** Where the parameter sets go in the first; null if it has them, or must not. */
  setsAt: number | null;
  /** By the sample's place in the run. */
  patches: Record<number, Patch[]>;
  /** How many samples after the first are shown before it. They are copied only after the run before. */
  leading?: number;
  /** Further patches of the first sample, for where it does not follow the run before. */
  restart?: Patch[];
  obstacle?: 'codec' | 'open GOP' | 'damaged';
}

const BLOCK_BYTES = 1 << 21;

/** Hands over the bytes of each sample, which last until the next. There are none for one that the file lacks. */
async function readEach(
  path: string,
  samples: readonly Sample[],
  visit: (sample: Sample, bytes: Buffer) => void,
  signal?: AbortSignal,
): Promise<void> {
  const file = await open(path);
  try {
    const { size: fileBytes } = await file.stat();
    let [block, start, end] = [Buffer.allocUnsafe(BLOCK_BYTES), 0, 0];
    for (const sample of samples) {
      const { position, size } = sample;
      const isThere = position >= 0 && position + size <= fileBytes;
      if (isThere && (position < start || position + size > end)) {
        throwIfAborted(signal);
        if (size > block.length) block = Buffer.allocUnsafe(size);
        [start, end] = [position, position + (await file.read(block, 0, block.length, position)).bytesRead];
      }
      visit(sample, isThere ? block.subarray(position - start, position - start + size) : Buffer.alloc(0));
    }
  } finally {
    await file.close();
  }
}

/** A phone trims a clip by hiding its last frames. The samples before them can stand alone, so they become a run. */
function splitAtHidden(run: Run): Run[] {
  const { samples } = run;
  const firstHidden = samples.findIndex(({ hidden }) => hidden);
  if (firstHidden <= 0) return [run];
  let [end, earliest] = [
    firstHidden,
    samples.slice(firstHidden).reduce((least, { time }) => Math.min(least, time), Infinity),
  ];
  while (samples.slice(0, end).some(({ time }) => time >= earliest))
    earliest = Math.min(earliest, samples[--end]?.time ?? 0);
  const rest: Run = { samples: samples.slice(end), setsAt: null, patches: {}, obstacle: run.obstacle };
  return end > 0 ? [{ ...run, samples: samples.slice(0, end) }, rest] : [run];
}

/** Reads every sample, and divides them into runs. Nothing if they decode rightly only with what a copy takes out. */
export async function readRuns(
  { path, samples }: { path: string; samples: readonly Sample[] },
  { inspector, setsInSamples }: Bitstream,
  sets: ParameterSets,
  size: Size,
  signal?: AbortSignal,
): Promise<Run[] | undefined> {
  const runs: Run[] = [];
  const listed = ({ video = [], sequence, picture }: ParameterSets) => [...video, ...sequence, ...picture];
  const [known, inspect] = [new Set(listed(sets)), inspector(sets, size)];
  // Sets in a sample replace those of the description until others follow.
  let foreign = false;
  let [needsUserData, ended, isOpen] = [false, false, false];

  const add = (sample: Sample, bytes: Buffer) => {
    const report = inspect(bytes);
    const { sequence, picture, idr, lead, patches, restart, leading, damaged } = report;
    const complete = sequence.length > 0 && picture.length > 0;
    foreign = !damaged && listed(report).some((set) => !known.has(set)) ? true : foreign && !complete;
    needsUserData ||= report.needsUserData || (ended && restart !== undefined);
    ended = report.endsSequence ?? false;
    if (idr) isOpen = restart !== undefined;
    const last = runs.at(-1);
    const opens = sample.key && (idr || damaged);
    const setsAt = complete || !setsInSamples ? null : lead;
    const run: Run = last && !opens ? last : { samples: [], setsAt, patches: {}, ...(restart && { restart }) };
    if (run !== last) runs.push(run);
    if (patches.length > 0) run.patches[run.samples.length] = patches;
    if (leading && run.samples.length === (run.leading ?? 0) + 1) run.leading = run.samples.length;
    run.samples.push(sample);
    if (damaged || run.obstacle === 'damaged') run.obstacle = 'damaged';
    else if (foreign && (sample.key || !setsInSamples)) run.obstacle = 'codec';
    // The second kind of frame refers to some that a splice took away.
    else if ((sample.key && !idr) || (leading === 'open' && !isOpen)) run.obstacle = 'open GOP';
  };
  await readEach(path, samples, add, signal);
  return needsUserData ? undefined : runs.flatMap(splitAtHidden);
}
