import { Ratio } from '#core';
import { type Chunk, inputsOf } from '../plan/plan.js';
import { batchBytes } from './memory.js';

// Neighbours share one process to save its start, which costs a twentieth of a 720p chunk. The parts of a long GOP
// share one to save decoding each from the keyframe, which costs more, and at any size.

export const MAX_BATCH = 6;
/**
 * Every encoder holds its frames until the process ends. Beyond this, getting new memory costs more than a start,
 * above all in a virtual machine, which gives its host whatever lies free for a second or two.
 */
const MAX_BATCH_PIXELS = 1920 * 1080;
/** Decoding through a longer gap costs more than starting again. */
const MAX_GAP_SECONDS = 1.5;

/** How many chunks are worth a shared process only to save its start. */
export function largestBatch({ codec, size }: Chunk['encoding']): number {
  return codec === 'h264' ? Math.floor(Math.min(MAX_BATCH, MAX_BATCH_PIXELS / (size.width * size.height))) : 1;
}

/** Whether it can take its frames from another chunk's decoder. */
export function canShare(chunk: Chunk): boolean {
  const { source, encoding } = chunk;
  // A reversed chunk holds all its frames at once.
  if (source.reversed) return false;
  return encoding.codec === 'h264' && !source.stillFrame && !source.standIn && inputsOf(chunk).length === 1;
}

const isLater = (chunk: Chunk, { source, window, encoding }: Chunk) =>
  chunk.source.sha256 === source.sha256 &&
  chunk.encoding.seam?.asStored === encoding.seam?.asStored &&
  chunk.window.from >= window.to;

const isLaterInGop = (chunk: Chunk, before: Chunk) =>
  isLater(chunk, before) && chunk.window.keyframe === before.window.keyframe;

const isNext = (chunk: Chunk, before: Chunk) =>
  isLater(chunk, before) &&
  chunk.window.from - before.window.to <= MAX_GAP_SECONDS * Ratio.toNumber(before.source.rate);

type Batch = [Chunk, ...Chunk[]];

/** A chunk, and those that follow it in its GOP. */
function restOfGop(first: Chunk, waiting: readonly Chunk[]): Batch {
  const next = waiting.find((chunk) => isLaterInGop(chunk, first));
  return next ? [first, ...restOfGop(next, waiting)] : [first];
}

/**
 * The chunks that one process draws, in order: `first`, and some of the others that wait.
 * It leaves the other jobs their share of the work, so that all end together, and their share of the memory.
 */
export function planBatch(first: Chunk, others: readonly Chunk[], jobs: number, memory: number): Batch {
  const waiting = others.toSorted((a, b) => a.window.from - b.window.from);
  const left = 1 + waiting.length;
  const fits = (batch: Batch) => batchBytes(batch) <= memory / jobs;
  let batch = restOfGop(first, waiting);
  while (batch.length > 1 && (batch.length > left / jobs || !fits(batch))) batch.pop();
  // A start is a small saving, so it is given up sooner, and never splits a GOP.
  const most = Math.min(largestBatch(first.encoding), left / (2 * jobs - 1));
  for (;;) {
    const last = batch.at(-1) ?? first;
    const next = waiting.find((chunk) => isNext(chunk, last));
    const added = next ? restOfGop(next, waiting) : [];
    const longer: Batch = [...batch, ...added];
    // At a variable rate, the frames that a chunk shows may depend on where decoding starts.
    if (!next || !added.every(({ window }) => window.steady) || longer.length > most || !fits(longer)) return batch;
    batch = longer;
  }
}
