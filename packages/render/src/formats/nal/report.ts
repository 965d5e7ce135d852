import { LENGTH_BYTES, type ParameterSets, type Patch, unpadded, withLength } from './units.js';

/** What a sample holds, as far as can be told without decoding it. */
export interface SampleReport extends ParameterSets {
  /** Whether no frame that is shown from here on refers to an earlier one. A keyframe's flag does not tell. */
  idr: boolean;
  /** For the keyframe of an open GOP: what lets it follow frames other than its own forerunners. */
  restart?: Patch[];
  /** For a frame that is decoded after a keyframe and shown before it: whether it refers to the GOP before. */
  leading?: 'open' | 'closed';
  /** Whether the next frame starts afresh. The patches take out the unit that says so. */
  endsSequence?: true;
  /** The bytes that must stay first in the sample. */
  lead: number;
  /** They take out all that no decoder needs, where private data may be. */
  patches: Patch[];
  /** Whether it decodes rightly only with something that the patches take out. */
  needsUserData: boolean;
  damaged: boolean;
}

/** A unit without its padding, and the bytes of the sample that hold it and its length. */
export interface Unit {
  bytes: Buffer;
  at: number;
  end: number;
}

/** Puts other bytes, or none, in a unit's place. */
export function replacing({ at, end }: Unit, bytes?: Buffer): Patch {
  return [at, end - at, bytes ? withLength(bytes, LENGTH_BYTES).toString('base64') : ''];
}

/**
 * Walks through a sample's units. `inspect` adds to the report, and says what the unit is.
 * A sample is damaged if a unit is, if its lengths do not add up, or if it has no slice.
 */
export function reportOn(
  sample: Buffer,
  inspect: (unit: Unit, report: SampleReport, slices: number) => 'slice' | 'other' | 'damaged',
): SampleReport {
  const report: SampleReport = {
    sequence: [],
    picture: [],
    idr: false,
    lead: 0,
    patches: [],
    needsUserData: false,
    damaged: true,
  };
  const contentBytes = unpadded(sample).length;
  let [at, slices] = [0, 0];
  while (at < contentBytes) {
    const end = at + LENGTH_BYTES < sample.length ? at + LENGTH_BYTES + sample.readUInt32BE(at) : Infinity;
    if (end > sample.length) return report;
    const kind = inspect({ bytes: unpadded(sample.subarray(at + LENGTH_BYTES, end)), at, end }, report, slices);
    if (kind === 'damaged') return report;
    if (kind === 'slice') slices++;
    at = end;
  }
  if (at < sample.length) report.patches.push([at, sample.length - at, '']);
  report.damaged = slices === 0;
  return report;
}
