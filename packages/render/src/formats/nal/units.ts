// What H.264 and HEVC have in common: a sample is a row of NAL units.

/** The parameter sets that a decoder needs before any frame, each in base64. */
export interface ParameterSets {
  /** Only HEVC has these. */
  video?: string[];
  sequence: string[];
  picture: string[];
}

/** Bytes of a sample that are not copied, and what takes their place, in base64. */
export type Patch = [at: number, length: number, replacement: string];

/** Each unit of a sample follows its length, in this many bytes. */
export const LENGTH_BYTES = 4;
export const FORBIDDEN_BIT = 0x80;
const TWO_ZEROS = Buffer.alloc(2);

export const bytesOf = (set: string): Buffer => Buffer.from(set, 'base64');

export function withLength(unit: Buffer, lengthBytes: number): Buffer {
  const length = Buffer.alloc(lengthBytes);
  length.writeUIntBE(unit.length, 0, lengthBytes);
  return Buffer.concat([length, unit]);
}

/** Some muxers leave a stream's padding at the end of a unit or a sample. */
export function unpadded(bytes: Buffer): Buffer {
  let end = bytes.length;
  while (end > 0 && bytes[end - 1] === 0) end--;
  return bytes.subarray(0, end);
}

/** An encoder escapes every pair of zeros that a byte below 4 follows, and no other. */
export function isEscaped(unit: Buffer): boolean {
  for (let at = unit.indexOf(TWO_ZEROS); at >= 0; at = unit.indexOf(TWO_ZEROS, at + 2)) {
    const next = unit[at + 2] ?? 0;
    if (next < 3 || (next === 3 && (unit[at + 3] ?? 0) > 3)) return false;
  }
  return true;
}

/** Puts in the bytes that keep a unit from holding a start code. */
export function escaped(plain: Buffer): Buffer {
  const bytes: number[] = [];
  for (const byte of plain) {
    if (byte <= 3 && bytes.at(-1) === 0 && bytes.at(-2) === 0) bytes.push(3);
    bytes.push(byte);
  }
  return Buffer.from(bytes);
}

export const unescaped = (unit: Buffer): Buffer =>
  Buffer.from(unit.toString('latin1').replaceAll('\0\0\x03', '\0\0'), 'latin1');
