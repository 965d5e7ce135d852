import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { throwIfAborted } from '#core';
import type { Options } from '../../ffmpeg/confine.js';
import type { Filter } from '../../types/filter.js';
import { recycle, unfilled } from './recycle.js';
import type { Depth, Shape, SoundTrack } from './track.js';

/** Interleaved, from -1 to 1. Positions and counts are in samples of one channel. */
export type Samples = Float64Array;

/** Gives `count` new samples from a position. Where there is no sound, they are silence. */
export type Reader = (from: number, count: number) => Samples;

/** Sound is held a block at a time, so memory does not grow with its length. */
const BLOCK = 16_384;
const WRITE_BYTES = 1 << 17;

const STORAGE = {
  s16: { View: Int16Array, scale: 1 / 32_768, sampleFormat: 's16' },
  f32: { View: Float32Array, scale: 1, sampleFormat: 'flt' },
  f64: { View: Float64Array, scale: 1, sampleFormat: 'dbl' },
};

/** How raw samples lie in a file or a pipe. */
export type Storage = keyof typeof STORAGE;

export interface Raw extends Shape {
  storage: Storage;
}

export function storageFor(depth: Depth): Storage {
  return ({ s16: 's16', s24: 'f32', f32: 'f32', s32: 'f64', f64: 'f64' } as const)[depth];
}

/** How sound is held on its way to an encoder: in floating point, so that a sum or a gain cannot clip. */
export function workingRaw({ sampleRate, channels, layout, depth }: SoundTrack): Raw {
  return { sampleRate, channels, layout, storage: storageFor(depth) === 'f64' ? 'f64' : 'f32' };
}

export function bytesPerSample({ storage, channels }: Raw): number {
  return STORAGE[storage].View.BYTES_PER_ELEMENT * channels;
}

export const layoutOf = ({ layout, channels }: Shape): string => layout ?? `${channels}C`;

export function rawInput(raw: Raw): Options {
  return ['-f', `${raw.storage}le`, '-ar', raw.sampleRate, '-ch_layout', layoutOf(raw)];
}

export function rawOutput({ storage }: Raw, muxer = `${storage}le`): Options {
  return ['-c:a', `pcm_${storage}le`, '-f', muxer];
}

/** Brings any sound to this shape, and leaves sound that has it untouched. A downmix is kept from clipping. */
export function conformTo(raw: Raw): Filter[] {
  const format = { sample_fmts: STORAGE[raw.storage].sampleFormat, sample_rates: raw.sampleRate };
  return [
    { name: 'aresample', options: { rematrix_maxval: 1 } },
    { name: 'aformat', options: { ...format, channel_layouts: layoutOf(raw) } },
  ];
}

/** Every read passes through this, as fresh memory costs more than the reading. */
let readBuffer = new ArrayBuffer(0);

export function readRaw(path: string, raw: Raw, from: number, count: number): Samples {
  const { View, scale } = STORAGE[raw.storage];
  const bytes = count * bytesPerSample(raw);
  if (readBuffer.byteLength < bytes) readBuffer = new ArrayBuffer(bytes);
  const file = openSync(path, 'r');
  try {
    const got = readSync(file, new Uint8Array(readBuffer), 0, bytes, from * bytesPerSample(raw));
    new Uint8Array(readBuffer).fill(0, got, bytes);
  } finally {
    closeSync(file);
  }
  const samples = unfilled(count * raw.channels);
  samples.set(new View(readBuffer, 0, samples.length));
  return amplified(samples, scale);
}

/** Multiplies every sample by one gain, in place. */
export function amplified(block: Samples, gain: number): Samples {
  if (gain !== 1) for (let index = 0; index < block.length; index++) block[index] = (block[index] as number) * gain;
  return block;
}

/** Adds a block to a sum, and recycles it. */
export function addTo(sum: Samples, block: Samples, first: number): void {
  for (let index = 0; index < block.length; index++) {
    sum[first + index] = (sum[first + index] as number) + (block[index] as number);
  }
  recycle(block);
}

/** Samples, and their position in a block. */
export interface Overlay {
  at: number;
  samples: Samples;
}

/** A block of `count` samples with the parts added up in it. One part that fills it is not copied. */
export function summed(parts: readonly Overlay[], count: number, { channels }: Shape): Samples {
  if (parts.length === 1 && parts[0]?.samples.length === count * channels) return parts[0].samples;
  const sum = unfilled(count * channels).fill(0);
  for (const { at, samples } of parts) addTo(sum, samples, at * channels);
  return sum;
}

/** Each block is valid until the next is asked for. */
export function* blocksOf(read: Reader, from: number, length: number): Iterable<Samples> {
  for (let done = 0; done < length; done += BLOCK) {
    const block = read(from + done, Math.min(BLOCK, length - done));
    yield block;
    recycle(block);
  }
}

/** Goes through a sound a block of whole cells at a time, and lets other work run in between. */
export async function* scan(length: number, cell: number, signal?: AbortSignal) {
  const [total, most] = [Math.ceil(length / cell), Math.ceil(BLOCK / cell)];
  for (let first = 0; first < total; first += most) {
    yield { first, cells: Math.min(most, total - first) };
    await nextTurn();
    throwIfAborted(signal);
  }
}

/** Blocks of samples as the bytes of floating-point raw sound. Small blocks are gathered, as each write has a cost. */
export async function* bytesOf(blocks: Iterable<Samples>, { storage }: Raw): AsyncIterable<Uint8Array> {
  let gathered: Uint8Array[] = [];
  let bytes = 0;
  for (const block of blocks) {
    const stored = storage === 'f64' ? block.slice() : new Float32Array(block);
    gathered.push(new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength));
    bytes += stored.byteLength;
    if (bytes < WRITE_BYTES) continue;
    yield gathered.length === 1 ? (gathered[0] as Uint8Array) : Buffer.concat(gathered);
    [gathered, bytes] = [[], 0];
  }
  yield Buffer.concat(gathered);
}
