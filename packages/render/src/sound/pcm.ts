import { closeSync, openSync, readSync } from 'node:fs';
import type { Options } from '../ffmpeg/confine.js';
import type { Filter } from '../steps/filter.js';
import type { Depth, Shape } from './track.js';

/** Interleaved, from -1 to 1. Positions and counts are in samples of one channel. */
export type Samples = Float64Array;

/** Gives `count` new samples from a position. Where there is no sound, they are silence. */
export type Reader = (from: number, count: number) => Samples;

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

export function readRaw(path: string, raw: Raw, from: number, count: number): Samples {
  const { View, scale } = STORAGE[raw.storage];
  const stored = new View(count * raw.channels);
  const file = openSync(path, 'r');
  try {
    readSync(file, stored, 0, stored.byteLength, from * bytesPerSample(raw));
  } finally {
    closeSync(file);
  }
  const samples = new Float64Array(stored);
  if (scale !== 1) for (let index = 0; index < samples.length; index++) samples[index] = (samples[index] ?? 0) * scale;
  return samples;
}

/** Blocks of samples as the bytes of floating-point raw sound. Small blocks are gathered, as each write has a cost. */
export async function* bytesOf(blocks: Iterable<Samples>, { storage }: Raw): AsyncIterable<Uint8Array> {
  let gathered: Uint8Array[] = [];
  let bytes = 0;
  for (const block of blocks) {
    const stored = storage === 'f64' ? block : new Float32Array(block);
    gathered.push(new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength));
    bytes += stored.byteLength;
    if (bytes < WRITE_BYTES) continue;
    yield Buffer.concat(gathered);
    [gathered, bytes] = [[], 0];
  }
  yield Buffer.concat(gathered);
}
