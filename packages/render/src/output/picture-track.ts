import { CutlogError, type Ticks } from '#core';
import { inBand, type ParameterSets, recordOf, setsIn } from '../formats/h264/parameter-sets.js';
import type { Patch } from '../formats/h264/sample.js';
import { box, boxesIn, words } from '../formats/mp4/boxes.js';
import type { Content, Mp4Track } from '../formats/mp4/header.js';
import { masteringBoxes } from '../formats/mp4/mastering.js';
import { ENTRY_HEADER, entriesIn, readTrack, timesOf } from '../formats/mp4/read.js';
import type { Mastering } from '../types/colour.js';
import type { Copy } from '../video/plan/copy/plan.js';
import { type Encoding, timeScaleOf } from '../video/plan/plan.js';

/** An encoded chunk, or packets in the file that holds a source's. */
export interface VideoPart {
  path: string;
  copy?: Copy;
}

interface Frame {
  path: string;
  position: number;
  size: number;
  /** When it is shown, counted from the start of its run. */
  tick: Ticks;
  key: boolean;
  /** In the order of their places. They put parameter sets in, and take user data out. */
  patches: Patch[];
}

interface Run {
  description: Buffer;
  /** In the order of decoding. */
  frames: Frame[];
  length: Ticks;
}

export interface PictureTrack extends Mp4Track {
  /** The ticks that have no frame of their own, because the source dropped it. */
  held: Set<Ticks>;
}

/** Where these names lie in a sample entry. */
const VENDOR = [12, 16] as const;
const COMPRESSOR = [42, 74] as const;

const insertion = (at: number, bytes: string): Patch => [at, 0, bytes];

const sizeOf = ({ size, patches }: Frame): number =>
  patches.reduce((sum, [, length, replacement]) => sum - length + Buffer.byteLength(replacement, 'base64'), size);

function contentOf({ path, position, size, patches }: Frame): (Buffer | Content)[] {
  const contents: (Buffer | Content)[] = [];
  let done = 0;
  const copyUpTo = (end: number) => end > done && contents.push({ path, position: position + done, size: end - done });
  for (const [at, length, replacement] of patches) {
    copyUpTo(at);
    if (replacement) contents.push(Buffer.from(replacement, 'base64'));
    done = at + length;
  }
  copyUpTo(size);
  return contents;
}

function copiedRun(path: string, { copyable, spans, frames: length }: Copy): Run {
  let end = 0;
  const sets = inBand(copyable.sets).toString('base64');
  const frames = spans.flatMap(({ positions, sizes, order, setsAt, patches, frames: ticks }) => {
    const start = end;
    end += ticks;
    return order.map((place, row) => ({
      path,
      position: positions[row] ?? 0,
      size: sizes[row] ?? 0,
      tick: start + place,
      key: row === 0,
      patches: [...(row === 0 && setsAt !== null ? [insertion(setsAt, sets)] : []), ...(patches[row] ?? [])],
    }));
  });
  return { description: Buffer.from(copyable.description, 'base64'), frames, length };
}

function encodedRun(path: string, perFrame: number, withSets: boolean): Run {
  const track = readTrack(path);
  if (!track) throw new CutlogError('RENDER_FAILED', `${path} holds no frames`, { hint: 'Delete the cache folder' });
  const { description, positions, sizes } = track;
  const keys = track.keys && new Set(track.keys);
  const sets = withSets ? setsIn(description) : undefined;
  const frames = timesOf(track).map((time, row) => {
    const key = keys?.has(row) ?? true;
    const patches = key && sets ? [insertion(0, inBand(sets).toString('base64'))] : [];
    return { path, position: positions[row] ?? 0, size: sizes[row] ?? 0, tick: time / perFrame, key, patches };
  });
  return { description, frames, length: frames.length };
}

/** The first description, without the bit rate of its own file. Given sets replace all but what it says of colour. */
function describe(
  first: Buffer | undefined,
  { sets, mastering }: { sets?: ParameterSets; mastering?: Mastering },
): Buffer {
  const [{ type, body } = { type: '', body: Buffer.alloc(0) }] = entriesIn(first);
  const kept = boxesIn(body.subarray(ENTRY_HEADER))
    .filter((part) => (sets ? part.type === 'colr' : part.type !== 'btrt'))
    .map((part) => box(part.type, part.body));
  const header = Buffer.from(body.subarray(0, ENTRY_HEADER));
  // The samples are in this file, wherever the source kept them.
  header.writeUInt16BE(1, 6);
  // A camera names its maker and itself here.
  if (sets) header.fill(0, ...VENDOR).fill(0, ...COMPRESSOR);
  const entry = sets
    ? box('avc1', header, recordOf(sets), ...kept, box('pasp', [1, 1]))
    : box(type, header, ...kept, ...masteringBoxes(mastering));
  return Buffer.concat([words([0, 1]), entry]);
}

function merged(descriptions: readonly (Buffer | undefined)[]): ParameterSets {
  const all = descriptions.flatMap((description) => setsIn(description) ?? []);
  return { sequence: all.flatMap((sets) => sets.sequence), picture: all.flatMap((sets) => sets.picture) };
}

/** When the runs' frames are decoded and shown. Decoding keeps the pace of showing, a fixed time ahead of it. */
function scheduleOf(runs: readonly Run[], perFrame: number) {
  const ticks: Ticks[] = [];
  let length = 0;
  for (const run of runs) {
    for (const { tick } of run.frames) ticks.push(length + tick);
    length += run.length;
  }
  const inOrder = ticks.toSorted((a, b) => a - b);
  const shifts = ticks.map((tick, row) => tick - (inOrder[row] ?? 0));
  const reorder = shifts.reduce((most, shift) => Math.max(most, -shift), 0);
  const held = new Set<Ticks>();
  const durations = inOrder.map((tick, row) => {
    const next = inOrder[row + 1] ?? length;
    for (let later = tick + 1; later < next; later++) held.add(later);
    return (next - tick) * perFrame;
  });
  const delays = shifts.map((shift) => (shift + reorder) * perFrame);
  return { durations, delays, start: reorder * perFrame, length: length * perFrame, held };
}

/**
 * The parts as one track, each frame on the grid. Some players read parameter sets only from the description and
 * others only from the latest keyframe, so where copied and encoded frames meet, the sets are in both.
 */
export function pictureTrack(parts: readonly VideoPart[], { rate, size, mastering }: Encoding): PictureTrack {
  const { perSecond, perFrame } = timeScaleOf(rate);
  const [copied, encoded] = [parts.findIndex(({ copy }) => copy), parts.findIndex(({ copy }) => !copy)];
  const runs = parts.map(({ path, copy }) => (copy ? copiedRun(path, copy) : encodedRun(path, perFrame, copied >= 0)));
  const frames = runs.flatMap((run) => run.frames);
  const [source, chunk] = [runs[copied]?.description, runs[encoded]?.description];
  const keys = frames.flatMap(({ key }, row) => (key ? [row] : []));
  return {
    kind: 'picture',
    size,
    rotation: parts[copied]?.copy?.copyable.seam.rotation,
    timeScale: perSecond,
    description: source ? describe(source, { sets: merged([source, chunk]) }) : describe(chunk, { mastering }),
    sizes: frames.map(sizeOf),
    ...scheduleOf(runs, perFrame),
    keys: keys.length < frames.length ? keys : undefined,
    contentOf: (sample) => contentOf(frames[sample] as Frame),
  };
}
