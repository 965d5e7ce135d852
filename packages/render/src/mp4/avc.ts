import { box, find, readAt } from './boxes.js';
import { ENTRY_HEADER, entriesIn } from './read.js';

/** H.264's parameter sets, which a decoder needs before any frame, each in base64. */
export interface ParameterSets {
  sequence: string[];
  picture: string[];
}

/** Each unit of a sample follows its length, in this many bytes. */
const LENGTH_BYTES = 4;
const UNIT = { slice: 1, idr: 5, sequence: 7, picture: 8, delimiter: 9 };
const LONGEST_SET = 0xffff;

const bytesOf = (set: string) => Buffer.from(set, 'base64');

function withLength(set: string, lengthBytes: number): Buffer {
  const [length, bytes] = [Buffer.alloc(lengthBytes), bytesOf(set)];
  length.writeUIntBE(bytes.length, 0, lengthBytes);
  return Buffer.concat([length, bytes]);
}

/** The sets of a track's description, if it is of the usual form. */
export function setsIn(description: Buffer | undefined): ParameterSets | undefined {
  const [entry, ...others] = entriesIn(description);
  const record = entry && /^avc[13]$/.test(entry.type) ? find(entry.body.subarray(ENTRY_HEADER), 'avcC') : undefined;
  if (!record || others.length > 0 || ((record[4] ?? 0) & 3) !== LENGTH_BYTES - 1) return undefined;
  let at = 5;
  const list = (mask: number) =>
    Array.from({ length: (record[at++] ?? 0) & mask }, () => {
      const start = at + 2;
      at = start + 256 * (record[at] ?? 0) + (record[at + 1] ?? 0);
      return record.toString('base64', start, at);
    });
  const sets = { sequence: list(0x1f), picture: list(0xff) };
  return sets.sequence.length > 0 && sets.picture.length > 0 && at <= record.length ? sets : undefined;
}

/** A sequence set's profile, constraint flags and level. */
export const profileOf = (set: string): number[] => [...bytesOf(set).subarray(1, 4)];

const HIGH = 100;
/** 4:2:0 with 8 bits, which a High profile record states after its sets. */
const HIGH_FORMAT = [0xfd, 0xf8, 0xf8, 0];

/** The `avcC` box, which claims no more than every one of its sets keeps to. */
export function recordOf({ sequence, picture }: ParameterSets): Buffer {
  const claims = sequence.map(profileOf);
  const most = (field: number) => Math.max(...claims.map((claim) => claim[field] ?? 0));
  const flags = claims.reduce((common, [, own = 0]) => common & own, 0xff);
  return box(
    'avcC',
    Buffer.from([1, most(0), flags, most(2), 0xfc | (LENGTH_BYTES - 1), 0xe0 | sequence.length]),
    ...sequence.map((set) => withLength(set, 2)),
    Buffer.from([picture.length]),
    ...picture.map((set) => withLength(set, 2)),
    Buffer.from(most(0) === HIGH ? HIGH_FORMAT : []),
  );
}

/** The sets as units of a sample. */
export function inBand({ sequence, picture }: ParameterSets): Buffer {
  return Buffer.concat([...sequence, ...picture].map((set) => withLength(set, LENGTH_BYTES)));
}

/** The Exp-Golomb number that starts at a byte, which is how a set gives its id. */
function numberAt(set: string, byte: number): number {
  const bits = [...bytesOf(set).subarray(byte, byte + 3)].map((value) => value.toString(2).padStart(8, '0')).join('');
  return Number.parseInt(bits.slice(0, 2 * bits.indexOf('1') + 1), 2) - 1;
}

/** The lowest id that no set has. */
export function freeId({ sequence, picture }: ParameterSets): number {
  const taken = new Set([...sequence.map((set) => numberAt(set, 4)), ...picture.map((set) => numberAt(set, 1))]);
  let id = 0;
  while (taken.has(id)) id++;
  return id;
}

/** What comes before the picture in a sample. */
export interface Opening extends ParameterSets {
  /** Whether no frame from here on refers to an earlier one. A keyframe's flag does not tell. */
  idr: boolean;
  /** The bytes that must stay first in the sample. */
  lead: number;
}

export function readOpening(file: number, position: number, size: number): Opening {
  const opening: Opening = { idr: false, lead: 0, sequence: [], picture: [] };
  for (let at = 0; at + LENGTH_BYTES < size; ) {
    const head = readAt(file, position + at, LENGTH_BYTES + 1);
    const [length, type] = [head.readUInt32BE(0), head.readUInt8(LENGTH_BYTES) & 0x1f];
    if (type >= UNIT.slice && type <= UNIT.idr) return { ...opening, idr: type === UNIT.idr };
    if (type === UNIT.delimiter && at === 0) opening.lead = LENGTH_BYTES + length;
    if (type === UNIT.sequence || type === UNIT.picture) {
      const set = readAt(file, position + at + LENGTH_BYTES, Math.min(length, LONGEST_SET));
      opening[type === UNIT.sequence ? 'sequence' : 'picture'].push(set.toString('base64'));
    }
    at += LENGTH_BYTES + length;
  }
  return opening;
}
