import { statSync } from 'node:fs';
import { Ratio } from '#core';
import { boxesIn, find, readAt, readTopBox, withFile } from '../../mp4/boxes.js';
import { afterDates, entriesIn, type StoredTrack, trackIn } from '../../mp4/read.js';
import type { Workshop } from '../../workshop.js';
import { type SoundSource, trackOf } from '../track.js';
import { type AacShape, configOf } from './aac.js';
import { LARGEST_PACKET } from './adts.js';
import { PACKET } from './plan.js';

/** A source whose own packets can be copied. Places are in samples on the source's own time. */
export interface Lender {
  source: SoundSource;
  /** Decoding packet `k` after the one before it gives the samples from `origin + k * PACKET`. */
  origin: number;
  /** What plays, which leaves out the encoder's lead-in and whatever else the edit list hides. */
  heard: [begin: number, end: number];
  packets(first: number, count: number): Buffer[];
}

const MPEG4_AUDIO = 0x40;
/** After its first 16 bits, a configuration may only say that there is no SBR. */
const PLAIN_EXTENSION = /^(56e500)?(00)*$/;
const NORMAL_SPEED = 0x1_0000;

/** The body of the descriptor with a tag that these bytes begin with. Its length has seven bits to a byte. */
function descriptorIn(bytes: Buffer | undefined, tag: number): Buffer | undefined {
  if (bytes?.[0] !== tag) return undefined;
  const body = bytes.findIndex((byte, at) => at > 0 && byte < 0x80) + 1;
  const length = bytes.subarray(1, body).reduce((sum, byte) => sum * 0x80 + (byte & 0x7f), 0);
  return bytes.subarray(body, body + length);
}

function isAacOf(shape: AacShape, track: Buffer | undefined): boolean {
  const [entry, ...others] = entriesIn(find(track, 'mdia/minf/stbl/stsd'));
  if (entry?.type !== 'mp4a' || others.length > 0) return false;
  // MOV nests this box in another, after a header of varying length.
  const stream = descriptorIn(entry.body.subarray(entry.body.indexOf('esds') + 8), 3);
  const decoder = descriptorIn(stream?.subarray(3), 4);
  const config = decoder?.[0] === MPEG4_AUDIO && descriptorIn(decoder.subarray(13), 5);
  if (!config || config.length < 2) return false;
  return config.readUInt16BE(0) === configOf(shape) && PLAIN_EXTENSION.test(config.toString('hex', 2));
}

/** A pause and then one stretch, in samples; nothing for an edit list that does more. */
function editOf(list: Buffer | undefined, scale: number) {
  if (!list) return { pause: 0, start: 0, length: Number.POSITIVE_INFINITY };
  const width = list[0] === 1 ? 8 : 4;
  const valueAt = (at: number) => (width === 8 ? Number(list.readBigInt64BE(at)) : list.readInt32BE(at));
  const edits = [];
  for (let at = 8; at + 2 * width + 4 <= list.length; at += 2 * width + 4) {
    const speed = list.readUInt32BE(at + 2 * width);
    edits.push({ length: Math.round(valueAt(at) * scale), start: valueAt(at + width), speed });
  }
  const pause = edits[0]?.start === -1 ? (edits.shift()?.length ?? 0) : 0;
  const [edit, ...others] = edits;
  if (!edit || others.length > 0 || edit.speed !== NORMAL_SPEED) return undefined;
  return pause >= 0 && edit.start >= 0 && edit.length > 0 ? { ...edit, pause } : undefined;
}

/** Whether every packet is in the file and follows the one before it at once. */
function isRegular({ durations, delays, sizes, positions }: StoredTrack, bytes: number): boolean {
  const isWhole = (size: number, at: number) =>
    size > 0 && size <= LARGEST_PACKET && (positions[at] ?? bytes) + size <= bytes;
  const isEven = durations.length === sizes.length && durations.slice(0, -1).every((length) => length === PACKET);
  return isEven && delays.every((delay) => delay === 0) && sizes.every(isWhole);
}

function readPackets(path: string, { positions, sizes }: StoredTrack, first: number, count: number): Buffer[] {
  return withFile(path, (file) =>
    sizes.slice(first, first + count).map((size, at) => readAt(file, positions[first + at] as number, size)),
  );
}

/** Nothing unless the source is an MP4 or MOV whose track is AAC-LC of this shape, without gaps. It takes no process. */
export async function lenderOf(source: SoundSource, shape: AacShape, workshop: Workshop): Promise<Lender | undefined> {
  const { sampleRate, channels } = await trackOf(source, workshop);
  // Only a decoder finds SBR that the configuration does not announce, and then it gives another shape.
  if (!source.start || source.standIn || sampleRate !== shape.sampleRate || channels !== shape.channels)
    return undefined;
  const path = workshop.sourcePath(source.sha256);
  const movie = readTopBox(path, 'moov');
  const track = boxesIn(movie).filter(
    ({ type, body }) => type === 'trak' && find(body, 'mdia/hdlr')?.toString('latin1', 8, 12) === 'soun',
  )[source.track]?.body;
  const stored = isAacOf(shape, track) && !find(movie, 'mvex') && trackIn(movie, track);
  if (!stored || stored.timeScale !== sampleRate || !isRegular(stored, statSync(path).size)) return undefined;
  const edit = editOf(find(track, 'edts/elst'), sampleRate / afterDates(find(movie, 'mvhd')));
  if (!edit) return undefined;
  const begin = edit.pause - Ratio.round(Ratio.mul(source.start, [sampleRate, 1]));
  const origin = begin - edit.start;
  return {
    source,
    origin,
    heard: [begin, Math.min(begin + edit.length, origin + stored.sizes.length * PACKET)],
    packets: (first, count) => readPackets(path, stored, first, count),
  };
}
