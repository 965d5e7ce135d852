import { BitReader } from '../bits.js';
import { replacing, reportOn, type SampleReport } from '../nal/report.js';
import { filterSei } from '../nal/sei.js';
import { FORBIDDEN_BIT, isEscaped, LENGTH_BYTES } from '../nal/units.js';
import { pictureSetId, UNIT, unitType } from './parameter-sets.js';

/** What a slice's header must keep to. */
export interface SliceLimits {
  macroblocks: number;
  /** The ids of the picture sets so far. A sample's own are added. */
  setIds: Set<number>;
}

const HEADER_BYTES = 1;
const REFERENCE_BITS = 0x60;
const LAST_SLICE_TYPE = 9;
const INTRA_TYPES = [2, 4, 7, 9];
const DELIMITER_BYTES = 2;
/** Slices in partitions, which no profile that is copied has. */
const PARTITIONS = [2, 3, 4];

function startsAsSlice(unit: Buffer, isFirst: boolean, { macroblocks, setIds }: SliceLimits): boolean {
  const bits = new BitReader(unit, 8);
  const [macroblock, type, setId] = [bits.golomb(), bits.golomb(), bits.golomb()];
  if (macroblock >= (isFirst ? 1 : macroblocks) || type > LAST_SLICE_TYPE || !setIds.has(setId)) return false;
  return unitType(unit) !== UNIT.idr || (INTRA_TYPES.includes(type) && ((unit[0] ?? 0) & REFERENCE_BITS) !== 0);
}

/** Only slices, parameter sets, a delimiter and some SEI messages are let by. */
export function inspectSample(sample: Buffer, limits: SliceLimits): SampleReport {
  return reportOn(sample, (unit, report, slices) => {
    const [{ bytes, at, end }, type] = [unit, unitType(unit.bytes)];
    if ((bytes[0] ?? 0) & FORBIDDEN_BIT || PARTITIONS.includes(type)) return 'damaged';
    if (type === UNIT.slice || type === UNIT.idr) {
      if (slices === 0) report.idr = type === UNIT.idr;
      return isEscaped(bytes) && startsAsSlice(bytes, slices === 0, limits) ? 'slice' : 'damaged';
    }
    if (type === UNIT.sequence || type === UNIT.picture) {
      if (!isEscaped(bytes)) return 'damaged';
      report[type === UNIT.sequence ? 'sequence' : 'picture'].push(sample.toString('base64', at + LENGTH_BYTES, end));
      if (type === UNIT.picture) limits.setIds.add(pictureSetId(bytes));
    } else if (type === UNIT.delimiter && at === 0 && bytes.length === DELIMITER_BYTES) report.lead = end;
    else {
      const { allowed, needsUserData = false } = type === UNIT.sei ? filterSei(bytes, HEADER_BYTES) : {};
      report.needsUserData ||= needsUserData;
      if (!allowed?.equals(bytes)) report.patches.push(replacing(unit, allowed));
    }
    return 'other';
  });
}
