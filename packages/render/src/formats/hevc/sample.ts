import { BitReader } from '../bits.js';
import { replacing, reportOn, type SampleReport, type Unit } from '../nal/report.js';
import { filterSei } from '../nal/sei.js';
import { FORBIDDEN_BIT, isEscaped, LENGTH_BYTES, type Patch } from '../nal/units.js';
import {
  HEADER_BYTES,
  isBaseLayer,
  isKeyframe,
  isSlice,
  pictureSetId,
  SET_KINDS,
  UNIT,
  unitType,
} from './parameter-sets.js';

/** In a keyframe's slices: the frames before it that wait to be shown are thrown away. */
const DISCARDS_EARLIER = 0x40;
const TEMPORAL_ID_BITS = 7;

const byteOf = ({ at }: Unit, place: number, value: number): Patch => [
  at + LENGTH_BYTES + place,
  1,
  Buffer.from([value]).toString('base64'),
];

function startsAsSlice(bytes: Buffer, isFirst: boolean, setIds: ReadonlySet<number>): boolean {
  const bits = new BitReader(bytes, 8 * HEADER_BYTES);
  const saysFirst = bits.read(1) === 1;
  if (isKeyframe(unitType(bytes))) bits.read(1);
  return saysFirst === isFirst && setIds.has(bits.golomb());
}

function noteSlice(unit: Unit, report: SampleReport): void {
  const [type, flags = 0] = [unitType(unit.bytes), unit.bytes[HEADER_BYTES]];
  report.idr = isKeyframe(type);
  if (UNIT.rasl.includes(type)) report.leading = 'open';
  if (UNIT.radl.includes(type)) report.leading = 'closed';
  // As a BLA picture it starts the count of pictures afresh. An end of sequence would too, but discards waiting frames.
  if (type === UNIT.cra) report.restart = [...(report.restart ?? []), byteOf(unit, 0, UNIT.bla << 1)];
  if (report.idr && flags & DISCARDS_EARLIER) report.patches.push(byteOf(unit, HEADER_BYTES, flags ^ DISCARDS_EARLIER));
}

/**
 * Only slices, a delimiter and some SEI messages are let by. Parameter sets are not, as Apple's players want them in the
 * description alone, and nor is Dolby Vision's data, which encoded frames would lack.
 * `setIds` are those of the picture sets so far. A sample's own are added.
 */
export function inspectSample(sample: Buffer, setIds: Set<number>): SampleReport {
  return reportOn(sample, (unit, report, slices) => {
    const [{ bytes }, type] = [unit, unitType(unit.bytes)];
    if ((bytes[0] ?? 0) & FORBIDDEN_BIT) return 'damaged';
    if (!isBaseLayer(bytes)) report.needsUserData ||= isSlice(type);
    else if (isSlice(type)) {
      const isSound = (bytes[1] ?? 0) & TEMPORAL_ID_BITS && isEscaped(bytes);
      if (!isSound || !startsAsSlice(bytes, slices === 0, setIds)) return 'damaged';
      noteSlice(unit, report);
      return 'slice';
    }
    if (type === UNIT.delimiter && unit.at === 0 && bytes.length === HEADER_BYTES + 1) return 'other';
    const kind = SET_KINDS.find((name) => UNIT[name] === type);
    if (kind) report[kind] = [...(report[kind] ?? []), bytes.toString('base64')];
    if (kind === 'picture') setIds.add(pictureSetId(bytes.toString('base64')));
    if (UNIT.ends.includes(type)) report.endsSequence = true;
    const allowed = type === UNIT.sei ? filterSei(bytes, HEADER_BYTES).allowed : undefined;
    if (!allowed?.equals(bytes)) report.patches.push(replacing(unit, allowed));
    return 'other';
  });
}
