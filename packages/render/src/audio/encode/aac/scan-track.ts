import { open, rm } from 'node:fs/promises';
import type { RenderContext } from '../../../context.js';
import { runFfmpeg } from '../../../ffmpeg/run.js';
import { framed } from '../../../formats/aac/adts.js';
import { readTrack, type StoredTrack } from '../../../formats/mp4/read.js';
import { mapConcurrently } from '../../../runtime/pool.js';
import { type Reader, rawOutput, readRaw, summed, workingRaw } from '../../../source/audio/pcm.js';
import { blocksIn, digestOf, getLevels, hasLevels } from '../../mix/keyed.js';
import { type Cells, cellsOf, joinScans, type LoudnessScan, rangeRead, scanCells } from '../../mix/loudness/scan.js';
import { peakNear } from '../../mix/loudness/true-peak.js';
import { fromDecibels } from '../../plan/decibels.js';
import type { AudioPlan } from '../../plan/plan.js';
import { PACKET } from './plan.js';

const VERSION = 1;
/** The step of the standard's gates. */
const CELL_SECONDS = 0.1;
/** Starting a decoder costs more than decoding a block, so several share one. */
const BATCH = { least: 4, most: 8 };

/** Cells of a track, and the packets that they are decoded from. */
interface Block {
  cells: Cells;
  packets: Buffer[];
  /** The sample of the track at which these begin to decode. */
  start: number;
}

async function readBlock(path: string, track: StoredTrack, cells: Cells, { encoding }: AudioPlan): Promise<Block> {
  const { start, end } = rangeRead(cells, encoding);
  // A packet's samples are whole only if the one before it was decoded too.
  const first = Math.max(0, Math.floor((start + track.start) / PACKET) - 1);
  const places = track.positions
    .slice(first, Math.ceil((end + track.start) / PACKET))
    .map((position, at) => [position, position + (track.sizes[first + at] as number)] as const);
  const [from, to] = [places[0]?.[0] ?? 0, places.at(-1)?.[1] ?? 0];
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(to - from), 0, to - from, from).finally(() => file.close());
  const packets = places.map(([begin, stop]) => buffer.subarray(begin - from, stop - from));
  return { cells, packets, start: first * PACKET - track.start };
}

/** Decodes blocks end to end into a file, and gives a reader for each, by the track's own time. */
async function decodeBlocks(blocks: readonly Block[], path: string, plan: AudioPlan, context: RenderContext) {
  const raw = workingRaw(plan.encoding);
  async function* stream() {
    for (const { packets } of blocks) yield Buffer.concat(packets.map((packet) => framed(packet, raw)));
  }
  const invocation = {
    inputs: [{ stream: stream(), options: ['-f', 'aac'] }],
    outputs: [{ path, options: ['-xerror', ...rawOutput(raw)] }],
  };
  await context.pool.run(() => runFfmpeg(invocation, context), { urgent: true });
  let decoded = 0;
  return blocks.map(({ packets, start }): Reader => {
    const [lead, end] = [decoded - start, start + packets.length * PACKET];
    decoded += packets.length * PACKET;
    return (from, count) => {
      const [first, last] = [Math.max(from, 0), Math.min(from + count, end)];
      const parts = last > first ? [{ at: first - from, samples: readRaw(path, raw, first + lead, last - first) }] : [];
      return summed(parts, count, raw);
    };
  });
}

async function scanBlocks(blocks: readonly Block[], plan: AudioPlan, context: RenderContext) {
  const { build, encoding, loudness } = plan;
  const truePeak = loudness?.truePeak ?? null;
  const findPeak = peakNear(fromDecibels(truePeak ?? Number.POSITIVE_INFINITY));
  const shape = workingRaw(encoding);
  const keys = blocks.map(({ packets, ...place }) => {
    return { track: VERSION, build, shape, truePeak, place, packets: digestOf(Buffer.concat(packets)) };
  });
  const known = await Promise.all(keys.map((inputs) => hasLevels(inputs, context)));
  const missing = blocks.filter((_, at) => !known[at]);
  const scratch = context.cache.scratch('pcm');
  const readers = missing.length > 0 ? await decodeBlocks(missing, scratch, plan, context) : [];
  const scans = blocks.map((block, at) => {
    const measure = () =>
      scanCells(readers[missing.indexOf(block)] as Reader, block.cells, shape, findPeak, context.signal);
    return getLevels(keys[at] as object, measure, context);
  });
  return Promise.all(scans).finally(() => rm(scratch, { force: true }));
}

/** The levels of mono or stereo AAC in an MP4, as it is decoded. A block with the same packets is decoded only once. */
export async function scanTrack(path: string, plan: AudioPlan, context: RenderContext): Promise<LoudnessScan> {
  const { encoding, window } = plan;
  const track = readTrack(path) as StoredTrack;
  const cell = Math.round(encoding.sampleRate * CELL_SECONDS);
  const all = cellsOf(window.length, cell, encoding);
  const { jobs } = context.pool;
  const batch = Math.max(BATCH.least, Math.min(BATCH.most, Math.ceil(all.length / jobs)));
  const batches = await mapConcurrently(jobs, blocksIn(all.length, batch), async ({ first, count }) => {
    const blocks = all.slice(first, first + count).map((cells) => readBlock(path, track, cells, plan));
    return scanBlocks(await Promise.all(blocks), plan, context);
  });
  return joinScans(batches.flat(), cell, encoding);
}
