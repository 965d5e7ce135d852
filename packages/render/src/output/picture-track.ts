import { CutlogError, type Ticks } from '#core';
import { box, boxesIn, readAt, withFile, words } from '../formats/mp4/boxes.js';
import type { Content, Mp4Track } from '../formats/mp4/header.js';
import { masteringBoxes } from '../formats/mp4/mastering.js';
import { ENTRY_HEADER, entriesIn, readTrack, timesOf } from '../formats/mp4/read.js';
import type { Patch } from '../formats/nal/units.js';
import { BITSTREAMS, type Bitstream } from '../video/plan/copy/bitstreams.js';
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
  /** Whether it is the keyframe of an open GOP. */
  open?: boolean;
  /** In the order of their places. They put parameter sets in, and take user data out. */
  patches: Patch[];
}

interface Run {
  description: Buffer;
  /** In the order of decoding. */
  frames: Frame[];
  length: Ticks;
}

/** How encoded frames are made to stand among copied ones. */
interface Joint {
  bitstream: Bitstream;
  setId: number;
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

function copiedRun(path: string, { copyable, spans, frames: length }: Copy, joint: Joint | undefined): Run {
  let end = 0;
  const sets = joint?.bitstream.setsInSamples?.(copyable.sets).toString('base64') ?? '';
  const frames = spans.flatMap(({ positions, sizes, order, setsAt, patches, restart, frames: ticks }) => {
    const start = end;
    end += ticks;
    return order.map((place, row) => ({
      path,
      position: positions[row] ?? 0,
      size: sizes[row] ?? 0,
      tick: start + place,
      key: row === 0,
      open: row === 0 && restart !== undefined,
      patches: [...(row === 0 && setsAt !== null ? [insertion(setsAt, sets)] : []), ...(patches[row] ?? [])],
    }));
  });
  return { description: Buffer.from(copyable.description, 'base64'), frames, length };
}

function renumbered(path: string, frames: Frame[], { bitstream: { renumber }, setId }: Joint): Frame[] {
  if (!renumber) return frames;
  return withFile(path, (file) =>
    frames.map((frame) => {
      const read = (at: number, length: number) => readAt(file, frame.position + at, length);
      return { ...frame, patches: renumber.sample(frame.size, read, setId) };
    }),
  );
}

function encodedRun(path: string, perFrame: number, joint: Joint | undefined): Run {
  const track = readTrack(path);
  if (!track) throw new CutlogError('RENDER_FAILED', `${path} holds no frames`, { hint: 'Delete the cache folder' });
  const { description, positions, sizes } = track;
  const keys = track.keys && new Set(track.keys);
  const sets = joint?.bitstream.setsIn(description);
  const inSamples = sets && joint?.bitstream.setsInSamples?.(sets).toString('base64');
  const frames = timesOf(track).map((time, row) => {
    const key = keys?.has(row) ?? true;
    const patches = key && inSamples ? [insertion(0, inSamples)] : [];
    return { path, position: positions[row] ?? 0, size: sizes[row] ?? 0, tick: time / perFrame, key, patches };
  });
  return { description, frames: joint ? renumbered(path, frames, joint) : frames, length: frames.length };
}

/** A description's entry: its name, its fields, and those of its boxes that are wanted. */
function entryOf(description: Buffer | undefined, isWanted: (type: string) => boolean) {
  const [{ type, body } = { type: '', body: Buffer.alloc(0) }] = entriesIn(description);
  const parts = boxesIn(body.subarray(ENTRY_HEADER)).filter((part) => isWanted(part.type));
  const header = Buffer.from(body.subarray(0, ENTRY_HEADER));
  // The samples are in this file, wherever the source kept them.
  header.writeUInt16BE(1, 6);
  return { type, header, boxes: parts.map((part) => box(part.type, part.body)) };
}

/** A chunk's entry, without the bit rate of its own file. */
function encodedEntry(chunk: Buffer | undefined, mastering: Buffer[]): Buffer {
  const { type, header, boxes } = entryOf(chunk, (name) => name !== 'btrt');
  return box(type, header, ...boxes, ...mastering);
}

/** A source's entry with the chunks' parameter sets too. Of its other boxes, only those on colour and light stay. */
function copiedEntry(source: Buffer, chunk: Buffer | undefined, mastering: Buffer[], joint: Joint): Buffer {
  const { entry, setsIn, recordOf, renumber } = joint.bitstream;
  const { header, boxes } = entryOf(source, (name) => name === 'colr' || name === 'amve');
  // A camera names its maker and itself here.
  header.fill(0, ...VENDOR).fill(0, ...COMPRESSOR);
  const encoded = setsIn(chunk);
  const all = [setsIn(source), encoded && (renumber?.sets(encoded, joint.setId) ?? encoded)];
  const [video, sequence = [], picture = []] = (['video', 'sequence', 'picture'] as const).map((kind) =>
    all.flatMap((sets) => sets?.[kind] ?? []),
  );
  return box(entry, header, recordOf({ video, sequence, picture }), ...boxes, box('pasp', [1, 1]), ...mastering);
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

/** The parts as one track, each frame on the grid. */
export function pictureTrack(parts: readonly VideoPart[], { codec, rate, size, mastering }: Encoding): PictureTrack {
  const { perSecond, perFrame } = timeScaleOf(rate);
  const [copied, encoded] = [parts.findIndex(({ copy }) => copy), parts.findIndex(({ copy }) => !copy)];
  const [seam, bitstream] = [parts[copied]?.copy?.copyable.seam, BITSTREAMS[codec]];
  const joint = seam && bitstream && { bitstream, setId: seam.setId };
  const runs = parts.map(({ path, copy }) => (copy ? copiedRun(path, copy, joint) : encodedRun(path, perFrame, joint)));
  const frames = runs.flatMap((run) => run.frames);
  const [source, chunk] = [runs[copied]?.description, runs[encoded]?.description];
  const light = masteringBoxes(mastering);
  const entry = source && joint ? copiedEntry(source, chunk, light, joint) : encodedEntry(chunk, light);
  const keys = frames.flatMap(({ key }, row) => (key ? [row] : []));
  return {
    kind: 'picture',
    size,
    rotation: seam?.rotation,
    timeScale: perSecond,
    description: Buffer.concat([words([0, 1]), entry]),
    sizes: frames.map(sizeOf),
    ...scheduleOf(runs, perFrame),
    keys: keys.length < frames.length ? keys : undefined,
    openKeys: keys.filter((row) => frames[row]?.open),
    contentOf: (sample) => contentOf(frames[sample] as Frame),
  };
}
