import { pixelFormat, SCALE_FLAGS } from '../../../filtergraph/working-format.js';
import { type ParameterSets, profileOf } from '../../../formats/h264/parameter-sets.js';
import type { Rotation } from '../../../formats/mp4/rotation.js';
import type { Stream } from '../../../source/streams.js';
import type { Colour } from '../../../types/colour.js';
import type { Filter } from '../../../types/filter.js';
import { rotationOfTrack, turnBackFilters } from './rotation.js';

/** How frames are encoded to stand among copied ones, so that no player sees the stream change. */
export interface Seam {
  profile: string;
  level: number;
  /** The most frames by which decoding runs ahead of showing. */
  reorder: number;
  /** An id that the source's parameter sets leave free, so that one description holds both. */
  setId: number;
  /** What frames are converted to from limited-range BT.709. */
  colour: Pick<Colour, 'matrix' | 'range'>;
  /** The source's tags, even where it has none: players differ in what they then assume. */
  tags: { range: string; colorspace: string; color_primaries: string; color_trc: string };
  /** How a player turns the track's frames, and so these. */
  rotation?: Rotation;
}

const PROFILES: Record<number, string> = { 66: 'baseline', 77: 'main', 100: 'high' };
const LEVELS = [10, 11, 12, 13, 20, 21, 22, 30, 31, 32, 40, 41, 42, 50, 51, 52, 60, 61, 62];
const NAMEABLE = /^(unknown|tv|pc|bt709|bt470m|bt470bg|smpte170m|smpte240m|fcc|iec61966-2-[14]|bt2020-10)$/;

/** Nothing if x264 cannot match the track. */
export function seamFor(
  track: Stream,
  { matrix, range }: Colour,
  sets: ParameterSets,
  setId: number,
): Seam | undefined {
  const [number = 0, , stated = 0] = profileOf(sets.sequence[0] ?? '');
  const [profile, level] = [PROFILES[number], LEVELS.find((known) => known >= stated)];
  const { color_range = 'unknown', color_space = 'unknown', color_primaries = 'unknown' } = track;
  const color_trc = track.color_transfer ?? 'unknown';
  const tags = { range: color_range, colorspace: color_space, color_primaries, color_trc };
  if (!profile || !level || !Object.values(tags).every((tag) => NAMEABLE.test(tag))) return undefined;
  const [reorder, rotation] = [track.has_b_frames ?? 0, rotationOfTrack(track)];
  return { profile, level, reorder, setId, colour: { matrix, range }, tags, ...(rotation && { rotation }) };
}

/** Turns finished frames into the source's kind. */
export function seamFilters(seam: Seam | undefined): Filter[] {
  if (!seam) return [];
  const { matrix, range } = seam.colour;
  const colours = { in_color_matrix: 'bt709', in_range: 'tv', out_color_matrix: matrix, out_range: range };
  const convert = [{ name: 'scale', options: { flags: SCALE_FLAGS, ...colours } }, pixelFormat('yuv420p')];
  return [
    ...turnBackFilters(seam.rotation),
    ...(matrix === 'bt709' && range === 'tv' ? [] : convert),
    { name: 'setparams', options: seam.tags },
  ];
}

/** These follow the usual options, and so replace them. */
export function seamOptions({ profile, level, tags }: Seam): string[] {
  // The option calls these two curves by other names than ffprobe and `setparams` do.
  const curve = { bt470m: 'gamma22', bt470bg: 'gamma28' }[tags.color_trc] ?? tags.color_trc;
  return [
    ...['-profile:v', profile, '-level', (level / 10).toFixed(1), '-color_range', tags.range],
    ...['-colorspace', tags.colorspace, '-color_primaries', tags.color_primaries, '-color_trc', curve],
  ];
}

export function seamParams({ reorder, setId }: Seam): string[] {
  return [`sps-id=${setId}`, ...['bframes=0', 'b-pyramid=none'].slice(reorder, reorder + 1)];
}
