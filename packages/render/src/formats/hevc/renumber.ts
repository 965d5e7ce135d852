// x265 gives every parameter set the id 0, as most sources do. One description can hold both only if x265's get another.
import { bytesOf, escaped, LENGTH_BYTES, type ParameterSets, type Patch, unescaped } from '../nal/units.js';
import {
  HEADER_BYTES,
  isKeyframe,
  isSlice,
  pictureSetId,
  readSequenceSet,
  UNIT,
  unitType,
  videoSetId,
} from './parameter-sets.js';

const IDS = [0, 1, 2, 3, 4, 5, 6, 7];
const FIRST_FIELD = 8 * HEADER_BYTES;

/**
 * The code of an id from 15 to 30 is one byte longer than that of 0, so the rest of a slice keeps its place in its
 * bytes. That of an even one ends in a set bit, so no byte becomes zero and needs escaping.
 */
const pictureIdFor = (id: number) => 16 + 2 * id;

const binary = (value: number, length: number) => value.toString(2).padStart(length, '0');
const golomb = (value: number) => binary(value + 1, 2 * (value + 1).toString(2).length - 1);
const toBits = (bytes: Buffer) => Array.from(bytes, (byte) => binary(byte, 8)).join('');
const fromBits = (bits: string) =>
  Buffer.from((bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2)));
const spliced = (bits: string, at: number, length: number, others: string) =>
  bits.slice(0, at) + others + bits.slice(at + length);

/** The lowest id that `renumberSets` can give without a clash. */
export function freeId({ video = [], sequence, picture }: ParameterSets): number | undefined {
  const taken = [...video.map(videoSetId), ...sequence.map((set) => readSequenceSet(set).id)];
  return IDS.find((id) => !taken.includes(id) && !picture.map(pictureSetId).includes(pictureIdFor(id)));
}

function rewritten(set: string, change: (bits: string) => string): string {
  // A set ends with a set bit, and zeros up to the next byte.
  const bits = toBits(unescaped(bytesOf(set))).replace(/0+$/, '');
  return escaped(fromBits(change(bits))).toString('base64');
}

/** Gives another id to sets that have the id 0. */
export function renumberSets({ video = [], sequence, picture }: ParameterSets, id: number): ParameterSets {
  const withVideoId = (bits: string) => spliced(bits, FIRST_FIELD, 4, binary(id, 4));
  return {
    video: video.map((set) => rewritten(set, withVideoId)),
    sequence: sequence.map((set) =>
      rewritten(set, (bits) => withVideoId(spliced(bits, readSequenceSet(set).idAt, 1, golomb(id)))),
    ),
    picture: picture.map((set) =>
      rewritten(set, (bits) => spliced(bits, FIRST_FIELD, 2, golomb(pictureIdFor(id)) + golomb(id))),
    ),
  };
}

/** Has the slices of one of x265's samples name the renumbered sets, and takes out any sets of its own. */
export function renumberSample(size: number, read: (at: number, length: number) => Buffer, id: number): Patch[] {
  const patches: Patch[] = [];
  for (let at = 0; at < size; ) {
    const start = read(at, LENGTH_BYTES + HEADER_BYTES + 1);
    const [length, type] = [start.readUInt32BE(0), unitType(start.subarray(LENGTH_BYTES))];
    if (isSlice(type)) {
      const idAt = 8 * LENGTH_BYTES + FIRST_FIELD + (isKeyframe(type) ? 2 : 1);
      const longer = fromBits(spliced(toBits(start), idAt, 1, golomb(pictureIdFor(id))));
      longer.writeUInt32BE(length + 1);
      patches.push([at, start.length, longer.toString('base64')]);
    } else if (type >= UNIT.video && type <= UNIT.picture) patches.push([at, LENGTH_BYTES + length, '']);
    at += LENGTH_BYTES + length;
  }
  return patches;
}
