import type { Size, VideoCodec } from '#core';
import * as h264 from '../../../formats/h264/parameter-sets.js';
import { inspectSample as inspectH264 } from '../../../formats/h264/sample.js';
import * as hevc from '../../../formats/hevc/parameter-sets.js';
import { freeId, renumberSample, renumberSets } from '../../../formats/hevc/renumber.js';
import { inspectSample as inspectHevc } from '../../../formats/hevc/sample.js';
import type { SampleReport } from '../../../formats/nal/report.js';
import type { ParameterSets } from '../../../formats/nal/units.js';
import type { Sampling } from '../../../types/colour.js';

/** What copying needs to know of a codec. */
export interface Bitstream {
  /** The name of its sample entry, and the box in it that holds parameter sets. */
  entry: string;
  recordOf(sets: ParameterSets): Buffer;
  setsIn(description: Buffer | undefined): ParameterSets | undefined;
  /** The sets as units of a sample, if each keyframe is to repeat them. */
  setsInSamples?(sets: ParameterSets): Buffer;
  /** How the encoder can match a source's sets, if it can. The level is ten times its name. */
  match(sets: ParameterSets, sampling: Sampling): { profile: string; level: number; setId: number } | undefined;
  /** Gives what reports on each of a track's samples in turn. */
  inspector(sets: ParameterSets, size: Size): (sample: Buffer) => SampleReport;
  /** Gives encoded frames their `setId`, where the encoder cannot. */
  renumber?: { sets: typeof renumberSets; sample: typeof renumberSample };
}

const H264_PROFILES: Record<number, string> = {
  66: 'baseline',
  77: 'main',
  100: 'high',
  110: 'high10',
  122: 'high422',
};
const H264_LEVELS = [10, 11, 12, 13, 20, 21, 22, 30, 31, 32, 40, 41, 42, 50, 51, 52, 60, 61, 62];
/** An H.264 description holds at most 31 sequence sets. */
const MAX_H264_SET_ID = 30;
const HEVC_RANGE_EXTENSIONS = 4;

export const BITSTREAMS: Partial<Record<VideoCodec, Bitstream>> = {
  h264: {
    entry: 'avc1',
    recordOf: h264.recordOf,
    setsIn: h264.setsIn,
    // Some players read them only from the description, and others only from the latest keyframe.
    setsInSamples: h264.inBand,
    match(sets) {
      const [number = 0, , stated = 0] = h264.profileOf(sets.sequence[0] ?? '');
      const [profile, level] = [H264_PROFILES[number], H264_LEVELS.find((known) => known >= stated)];
      const setId = h264.freeId(sets);
      return profile && level && setId <= MAX_H264_SET_ID ? { profile, level, setId } : undefined;
    },
    inspector(sets, { width, height }) {
      // A stream that may hold fields has an even number of rows.
      const macroblocks = Math.ceil(width / 16) * 2 * Math.ceil(height / 32);
      const limits = { macroblocks, setIds: new Set(h264.pictureSetIds(sets)) };
      return (sample) => inspectH264(sample, limits);
    },
  },
  hevc: {
    entry: 'hvc1',
    recordOf: hevc.recordOf,
    setsIn: hevc.setsIn,
    match(sets, { bits, chroma }) {
      const [{ profile, level }, setId] = [hevc.readSequenceSet(sets.sequence[0] ?? ''), freeId(sets)];
      // One record names one profile, which must cover the frames that x265 makes.
      const covers = chroma === '420' ? profile === 1 || profile === 2 : profile === HEVC_RANGE_EXTENSIONS;
      const name = chroma !== '420' ? 'rext' : bits > 8 ? 'main10' : 'main';
      return covers && setId !== undefined ? { profile: name, level: Math.round(level / 3), setId } : undefined;
    },
    inspector(sets) {
      const setIds = new Set(sets.picture.map(hevc.pictureSetId));
      return (sample) => inspectHevc(sample, setIds);
    },
    renumber: { sets: renumberSets, sample: renumberSample },
  },
};
