import type { Preset, Size, VideoCodec } from '#core';
import { STANDARD } from '../../filtergraph/working-format.js';
import { createBudget } from '../../runtime/budget.js';
import { type Chunk, type DecodeJob, inputsOf } from '../plan/plan.js';
import { bytesPerPixel, frameBytes } from '../plan/reversed.js';
import { threadsOf } from './command.js';

// The figures are peaks measured on ffmpeg 5.1, rounded up.

const PROCESS_BYTES = 60e6;
/** A decoder's references, and the frames on their way to the filters. */
const DECODED_FRAMES = 12;
/** For each pixel of a piece: its frames on their way through filters, which may work in deep RGB. */
const FILTER_BYTES = 6;
/** For each pixel of a format that has no look-ahead, such as PNG. */
const PLAIN_ENCODER_BYTES = 16;
const THREAD_BYTES = 28;

/** Slower presets look further ahead, and keep more references. */
const X264_BYTES: Record<Preset, number> = {
  ...{ ultrafast: 20, superfast: 50, veryfast: 70, faster: 115, fast: 150 },
  ...{ medium: 190, slow: 240, slower: 310, veryslow: 400 },
};

/** For each pixel of 8-bit 4:2:0. */
const ENCODER_BYTES: Record<VideoCodec, (preset: Preset) => number> = {
  h264: (preset) => X264_BYTES[preset],
  hevc: (preset) => Math.max(180, 1.1 * X264_BYTES[preset]),
  vp9: () => 160,
  av1: (preset) => Math.max(240, X264_BYTES[preset]),
  prores: () => PLAIN_ENCODER_BYTES,
};

const pixelsIn = ({ width, height }: Size) => width * height;

const reversedFrames = ({ source, window }: DecodeJob) => (source.reversed ? window.to - window.from : 0);

const sum = (numbers: number[]) => Math.ceil(numbers.reduce((total, number) => total + number, 0));

function inputBytes(input: DecodeJob): number {
  const { source, pieces } = input;
  const largest = Math.max(pixelsIn(source.stored), ...pieces.map(({ chain }) => pixelsIn(chain.size)));
  return (DECODED_FRAMES + reversedFrames(input)) * frameBytes(source) + FILTER_BYTES * largest;
}

/** What a chunk adds to a process that decodes its frames anyway. */
export function encoderBytes(chunk: Chunk): number {
  const { codec, preset, size, working = STANDARD } = chunk.encoding;
  const perPixel = ENCODER_BYTES[codec](preset) + (threadsOf(chunk) - 1) * THREAD_BYTES;
  return Math.ceil((pixelsIn(size) * perPixel * bytesPerPixel(working)) / bytesPerPixel(STANDARD));
}

/** The most that the process which draws a job will hold. */
export function processBytes(job: DecodeJob, encoder = PLAIN_ENCODER_BYTES * pixelsIn(job.source.size)): number {
  return sum([PROCESS_BYTES, encoder, ...inputsOf(job).map(inputBytes)]);
}

/** The same for chunks that share the first one's decoder. */
export function batchBytes(chunks: readonly [Chunk, ...Chunk[]]): number {
  return processBytes(chunks[0], sum(chunks.map(encoderBytes)));
}

/** What the processes that reverse frames may hold together, however much memory there is. */
const reversing = createBudget(1350e6);

/** Runs a job's task when few enough others reverse frames. Jobs that reverse none do not wait. */
export function limitReversing(job: DecodeJob, bytes: number, task: () => Promise<void>): Promise<void> {
  return inputsOf(job).some(({ source }) => source.reversed) ? reversing(bytes, task) : task();
}
