import { BitReader } from '../bits.js';
import { box, find } from '../mp4/boxes.js';
import { ENTRY_HEADER, entriesIn } from '../mp4/read.js';
import { bytesOf, LENGTH_BYTES, type ParameterSets, withLength } from '../nal/units.js';

export const UNIT = { slice: 1, idr: 5, sei: 6, sequence: 7, picture: 8, delimiter: 9 };

export const unitType = (unit: Buffer): number => (unit[0] ?? 0) & 0x1f;

/** The sets of a track's description, if it is of the usual form. */
export function setsIn(description: Buffer | undefined): ParameterSets | undefined {
  const [entry, ...others] = entriesIn(description);
  const record = entry && /^avc[13]$/.test(entry.type) ? find(entry.body.subarray(ENTRY_HEADER), 'avcC') : undefined;
  if (!record || others.length > 0 || ((record[4] ?? 0) & 3) !== LENGTH_BYTES - 1) return undefined;
  let at = 5;
  // Some muxers put SEI units among the sets.
  const list = (mask: number, type: number) =>
    Array.from({ length: (record[at++] ?? 0) & mask }, () => {
      const start = at + 2;
      at = start + 256 * (record[at] ?? 0) + (record[at + 1] ?? 0);
      return record.toString('base64', start, at);
    }).filter((set) => unitType(bytesOf(set)) === type);
  const sets = { sequence: list(0x1f, UNIT.sequence), picture: list(0xff, UNIT.picture) };
  return sets.sequence.length > 0 && sets.picture.length > 0 && at <= record.length ? sets : undefined;
}

/** A sequence set's profile, constraint flags and level. */
export const profileOf = (set: string): number[] => [...bytesOf(set).subarray(1, 4)];

const HIGH = 100;

/** The chroma format and depths, which a record of High profile or above states after its sets. */
function formatOf(set: string): number[] {
  const bits = new BitReader(bytesOf(set), 32);
  const [, chroma = 0, ...extraBits] = Array.from({ length: 4 }, () => bits.golomb());
  return [0xfc | chroma, ...extraBits.map((extra) => 0xf8 | extra), 0];
}

/** The `avcC` box, which claims no more than every one of its sets keeps to. */
export function recordOf({ sequence, picture }: ParameterSets): Buffer {
  const claims = sequence.map(profileOf);
  const most = (field: number) => Math.max(...claims.map((claim) => claim[field] ?? 0));
  const flags = claims.reduce((common, [, own = 0]) => common & own, 0xff);
  const high = sequence.find((set) => (profileOf(set)[0] ?? 0) >= HIGH);
  return box(
    'avcC',
    Buffer.from([1, most(0), flags, most(2), 0xfc | (LENGTH_BYTES - 1), 0xe0 | sequence.length]),
    ...sequence.map((set) => withLength(bytesOf(set), 2)),
    Buffer.from([picture.length]),
    ...picture.map((set) => withLength(bytesOf(set), 2)),
    Buffer.from(high ? formatOf(high) : []),
  );
}

/** The sets as units of a sample. */
export function inBand({ sequence, picture }: ParameterSets): Buffer {
  return Buffer.concat([...sequence, ...picture].map((set) => withLength(bytesOf(set), LENGTH_BYTES)));
}

const sequenceSetId = (set: Buffer): number => new BitReader(set, 32).golomb();
export const pictureSetId = (set: Buffer): number => new BitReader(set, 8).golomb();

export const pictureSetIds = ({ picture }: ParameterSets): number[] => picture.map(bytesOf).map(pictureSetId);

/** The lowest id that no set has. */
export function freeId(sets: ParameterSets): number {
  const taken = new Set([...sets.sequence.map(bytesOf).map(sequenceSetId), ...pictureSetIds(sets)]);
  let id = 0;
  while (taken.has(id)) id++;
  return id;
}
