import { readFile, writeFile } from 'node:fs/promises';
import type { RenderContext } from '../../../context.js';
import { runFfmpeg } from '../../../ffmpeg/run.js';
import { packetsOf } from '../../../formats/aac/adts.js';
import { slopeOf } from '../../../formats/aac/packet.js';
import { readTrack } from '../../../formats/mp4/read.js';
import { bytesOf, type Reader, rawInput, type Samples, workingRaw } from '../../../source/audio/pcm.js';
import { type SoundEncoding, sparingAacOptions } from '../../plan/codecs.js';
import { spectrumMeter } from '../spectrum.js';
import { LEAD_IN, PACKET } from './plan.js';

// ffmpeg's AAC encoder spends spare bits on ever finer steps. A loud, pure tone leaves so many that its value passes
// the largest that AAC can write and is clipped, which is heard as bursts. Such packets are made again with fewer bits.

/** Tones are clipped from about 0.38 up. One between two bins reads lower. */
const LOUD = 0.3;
/** Sound is pure if at most `bins` frequencies reach this `share` of its loudest. */
const PURE = { share: 0.003, bins: 64 };
/** So many samples are skipped in judging the level, which is all that ordinary sound costs. */
const STRIDE = 7;
/** How AAC writes its largest value, 8191. */
const LARGEST_VALUE = `${'1'.repeat(8)}0${'1'.repeat(12)}`;
/** Above this, clipping costs more than fewer bits cost the packets beside it. */
const VERY_LOUD = 0.55;
const LONGEST_RUN = 8;
const [EMPTY_FILL, END] = ['1100000', '111'];

const spectrumOf = spectrumMeter(PACKET);

/** The amplitude of a loud, pure tone in one channel of a packet, or 0. */
function toneIn(block: Samples, first: number, channels: number): number {
  const sampleAt = (at: number) => block[first + at * channels] ?? 0;
  let energy = 0;
  for (let at = 0; at < PACKET; at += STRIDE) energy += sampleAt(at) ** 2;
  if ((energy * STRIDE) / PACKET < LOUD ** 2 / 2) return 0;
  const spectrum = spectrumOf(sampleAt);
  const loudest = spectrum.reduce((most, level) => Math.max(most, level));
  const isPure = spectrum.filter((level) => level > loudest * PURE.share).length <= PURE.bins;
  return isPure && loudest > LOUD ? loudest : 0;
}

/** Passes blocks of whole packets on, and notes in `found` the amplitude of a loud, pure tone in or beside each. */
function* watched(blocks: Iterable<Samples>, channels: number, found: Map<number, number>): Iterable<Samples> {
  let packet = 0;
  for (const block of blocks) {
    for (let first = 0; first < block.length; first += PACKET * channels, packet++) {
      for (let channel = 0; channel < channels; channel++) {
        const tone = toneIn(block, first + channel, channels);
        if (tone === 0) continue;
        for (let near = packet - 1; near <= packet + 2; near++) found.set(near, Math.max(tone, found.get(near) ?? 0));
      }
    }
    yield block;
  }
}

const bitsOf = (packet: Buffer) => Array.from(packet, (byte) => byte.toString(2).padStart(8, '0')).join('');

/** Writes a packet over a longer one, with fill elements in the rest, so that the file's tables stay true. */
function overwrite(packet: Buffer, shorter: Buffer): void {
  const bits = bitsOf(shorter);
  const sound = bits.slice(0, bits.lastIndexOf(END));
  const fills = Math.floor((8 * packet.length - sound.length - END.length) / EMPTY_FILL.length);
  const whole = (sound + EMPTY_FILL.repeat(fills) + END).padEnd(8 * packet.length, '0');
  for (let at = 0; at < packet.length; at++) packet[at] = Number.parseInt(whole.slice(8 * at, 8 * at + 8), 2);
}

/** The packets of an ADTS or MP4 file, as views of its bytes. */
function packetsInFile(bytes: Buffer, path: string): Buffer[] {
  if (bytes[0] === 0xff) return packetsOf(bytes);
  const { positions = [], sizes = [] } = readTrack(path) ?? {};
  return positions.map((position, at) => bytes.subarray(position, position + (sizes[at] as number)));
}

/** The packets around one, out to where two encodings can be joined. None if that is not near. */
function runAround(packet: number, joinsAfter: (packet: number) => boolean): number[] {
  let [first, last] = [packet, packet];
  while (!joinsAfter(first - 1) && last - first < LONGEST_RUN) first--;
  while (!joinsAfter(last) && last - first < LONGEST_RUN) last++;
  return last - first < LONGEST_RUN ? Array.from({ length: last - first + 1 }, (_, at) => first + at) : [];
}

/** What an encoder is given: the blocks of whole packets that `blocksFrom` takes from `read`, one read for each. */
interface EncoderInput {
  read: Reader;
  blocksFrom(read: Reader): Iterable<Samples>;
}

/** The packets near those that were clipped, made with few bits, by their numbers. */
async function encodeSparingly(
  { read, blocksFrom }: EncoderInput,
  clipped: readonly number[],
  encoding: SoundEncoding,
  context: RenderContext,
): Promise<Map<number, Buffer>> {
  const reach = LONGEST_RUN + 1 + LEAD_IN;
  const near = new Set(clipped.flatMap((at) => Array.from({ length: 2 * reach + 1 }, (_, step) => at - reach + step)));
  const size = PACKET * encoding.channels;
  const fed: number[] = [];
  let inBlock: number[] = [];
  const readIfNear: Reader = (from, count) => {
    const first = (inBlock.at(-1) ?? -1) + 1;
    inBlock = Array.from({ length: Math.ceil(count / PACKET) }, (_, at) => first + at);
    return inBlock.some((packet) => near.has(packet)) ? read(from, count) : new Float64Array(0);
  };
  function* excerpts() {
    for (const block of blocksFrom(readIfNear)) {
      for (const [at, packet] of inBlock.entries()) {
        if (!near.has(packet)) continue;
        fed.push(packet);
        yield block.subarray(at * size, (at + 1) * size);
      }
    }
  }
  const [raw, scratch] = [workingRaw(encoding), context.cache.scratch('aac')];
  const invocation = {
    inputs: [{ stream: bytesOf(excerpts(), raw), options: rawInput(raw) }],
    outputs: [{ path: scratch, options: [...sparingAacOptions(encoding), '-f', 'adts'] }],
  };
  await context.pool.run(() => runFfmpeg(invocation, context), { urgent: true });
  // An encoder ends with one packet more than it was given.
  fed.push((fed.at(-1) as number) + 1);
  return new Map(packetsOf(await readFile(scratch)).map((packet, at) => [fed[at] as number, packet]));
}

/** Has `encode` write a sound to `path`, and then replaces any AAC packets that it clipped. */
export async function encodeWithCleanTones(
  { path, encode, ...input }: EncoderInput & { path: string; encode(blocks: Iterable<Samples>): Promise<void> },
  encoding: SoundEncoding,
  context: RenderContext,
): Promise<void> {
  const tones = new Map<number, number>();
  const blocks = input.blocksFrom(input.read);
  // Joins can be checked only in mono and stereo.
  await encode(
    encoding.encoder === 'aac' && encoding.channels <= 2 ? watched(blocks, encoding.channels, tones) : blocks,
  );
  if (tones.size === 0) return;
  const bytes = await readFile(path);
  const packets = packetsInFile(bytes, path);
  const clipped = [...tones.keys()].filter((at) => packets[at] && bitsOf(packets[at]).includes(LARGEST_VALUE));
  if (clipped.length === 0) return;

  const spare = await encodeSparingly(input, clipped, encoding, context);
  const overlapsAlike = (at: number) => {
    const slope = slopeOf(packets[at], encoding);
    return !packets[at] || (slope !== undefined && slope === slopeOf(spare.get(at), encoding));
  };
  const fitsOver = (at: number) => (spare.get(at)?.length ?? Infinity) <= (packets[at]?.length ?? 0);
  const replaced = clipped.flatMap((at) => {
    const run = runAround(at, overlapsAlike);
    return run.every(fitsOver) && (run.length === 1 || (tones.get(at) as number) > VERY_LOUD) ? run : [];
  });
  for (const at of new Set(replaced)) overwrite(packets[at] as Buffer, spare.get(at) as Buffer);
  await writeFile(path, bytes);
}
