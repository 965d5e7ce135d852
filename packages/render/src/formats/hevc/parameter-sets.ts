import { BitReader } from '../bits.js';
import { box, find } from '../mp4/boxes.js';
import { ENTRY_HEADER, entriesIn } from '../mp4/read.js';
import { bytesOf, LENGTH_BYTES, type ParameterSets, unescaped, unpadded, withLength } from '../nal/units.js';

export const UNIT = {
  radl: [6, 7],
  rasl: [8, 9],
  /** A keyframe at which the stream was spliced, with no leading frames. */
  bla: 18,
  /** The keyframe of an open GOP. */
  cra: 21,
  video: 32,
  sequence: 33,
  picture: 34,
  delimiter: 35,
  ends: [36, 37],
  sei: 39,
};
export const HEADER_BYTES = 2;
export const SET_KINDS = ['video', 'sequence', 'picture'] as const;

export const unitType = (unit: Buffer): number => ((unit[0] ?? 0) >> 1) & 0x3f;
export const isKeyframe = (type: number): boolean => type >= 16 && type <= UNIT.cra;
export const isSlice = (type: number): boolean => type <= 9 || isKeyframe(type);
/** Other layers hold a second eye's view, or alpha. */
export const isBaseLayer = (unit: Buffer): boolean => ((unit[0] ?? 0) & 1) === 0 && (unit[1] ?? 0) >> 3 === 0;

/** Where the lists of units start in `hvcC`. */
const RECORD_HEADER = 22;
/** The bytes of a profile, tier and level, and their place in a sequence set. */
const [CLAIM_BYTES, CLAIM_AT] = [12, HEADER_BYTES + 1];
const [TIER_BIT, PROFILE_BITS] = [0x20, 0x1f];
/** Says that no sample holds a set of the list's kind. */
const COMPLETE = 0x80;

/** The sets of a track's description, if it is of the usual form. */
export function setsIn(description: Buffer | undefined): ParameterSets | undefined {
  const [entry, ...others] = entriesIn(description);
  const record = entry && /^(hvc1|hev1)$/.test(entry.type) && find(entry.body.subarray(ENTRY_HEADER), 'hvcC');
  if (!record || others.length > 0 || ((record[RECORD_HEADER - 1] ?? 0) & 3) !== LENGTH_BYTES - 1) return undefined;
  const bits = new BitReader(record, 8 * RECORD_HEADER);
  const units: Buffer[] = [];
  for (let lists = bits.read(8); lists > 0; lists--) {
    bits.read(8);
    for (let left = bits.read(16); left > 0; left--) {
      const [length, start] = [bits.read(16), bits.position / 8];
      if (start + length > record.length) return undefined;
      units.push(unpadded(record.subarray(start, start + length)));
      bits.position += 8 * length;
    }
  }
  const [video = [], sequence = [], picture = []] = SET_KINDS.map((kind) =>
    units.filter((unit) => unitType(unit) === UNIT[kind]).map((unit) => unit.toString('base64')),
  );
  const isWhole = [video, sequence, picture].every(({ length }) => length > 0);
  return isWhole && units.every(isBaseLayer) ? { video, sequence, picture } : undefined;
}

/** The start of a sequence set: all that `hvcC` repeats, and where its id lies. */
export function readSequenceSet(set: string) {
  const plain = unescaped(bytesOf(set));
  const bits = new BitReader(plain, 8 * HEADER_BYTES + 4);
  const [subLayers, nested] = [bits.read(3), bits.read(1)];
  bits.position += 8 * CLAIM_BYTES;
  const present = Array.from({ length: subLayers > 0 ? 8 : 0 }, () => bits.read(2)).slice(0, subLayers);
  for (const flags of present) bits.position += (flags & 2 ? 88 : 0) + (flags & 1 ? 8 : 0);
  const [idAt, id, chroma] = [bits.position, bits.golomb(), bits.golomb()];
  const skipNumbers = (count: number) => Array.from({ length: count }, () => bits.golomb());
  if (chroma === 3) bits.read(1);
  // The size, and the margins that are cropped from it.
  skipNumbers(2);
  skipNumbers(4 * bits.read(1));
  const claim = plain.subarray(CLAIM_AT, CLAIM_AT + CLAIM_BYTES);
  const [profile, level] = [(claim[0] ?? 0) & PROFILE_BITS, claim[CLAIM_BYTES - 1] ?? 0];
  return { claim, profile, level, subLayers, nested, idAt, id, chroma, extraBits: skipNumbers(2) };
}

export const videoSetId = (set: string): number => (bytesOf(set)[HEADER_BYTES] ?? 0) >> 4;
export const pictureSetId = (set: string): number => new BitReader(bytesOf(set), 8 * HEADER_BYTES).golomb();

/** The `hvcC` box, which claims no more than every one of its sets keeps to. */
export function recordOf(sets: ParameterSets): Buffer {
  const all = sets.sequence.map(readSequenceSet);
  type Set = (typeof all)[number];
  const most = (field: (set: Set) => number | undefined) => Math.max(...all.map((set) => field(set) ?? 0));
  const common = (field: (set: Set) => number | undefined) => all.reduce((bits, set) => bits & (field(set) ?? 0), 0xff);
  const header = [
    ...[1, most(({ claim }) => (claim[0] ?? 0) & TIER_BIT) | most(({ profile }) => profile)],
    ...Array.from({ length: CLAIM_BYTES - 2 }, (_, at) => common(({ claim }) => claim[at + 1])),
    // Nothing is promised of parallel decoding, nor of the frame rate.
    ...[most(({ level }) => level), 0xf0, 0, 0xfc, 0xfc | most(({ chroma }) => chroma)],
    ...[0, 1].map((plane) => 0xf8 | most(({ extraBits }) => extraBits[plane])),
    ...[
      0,
      0,
      (most(({ subLayers }) => subLayers + 1) << 3) | (common(({ nested }) => nested) << 2) | (LENGTH_BYTES - 1),
    ],
  ];
  const lists = SET_KINDS.flatMap((kind) => {
    const units = (sets[kind] ?? []).map((set) => withLength(bytesOf(set), 2));
    return [Buffer.from([COMPLETE | UNIT[kind], 0, units.length]), ...units];
  });
  return box('hvcC', Buffer.from([...header, SET_KINDS.length]), ...lists);
}
