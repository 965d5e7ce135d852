import { colourIn, pixelFormat, pixelsOf, SCALE_FLAGS } from '../../../filtergraph/working-format.js';
import type { Rotation } from '../../../formats/mp4/rotation.js';
import type { Stream } from '../../../source/streams.js';
import type { Colour, WorkingFormat } from '../../../types/colour.js';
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
  /** What frames are converted to from the working format's. */
  colour: Pick<Colour, 'matrix' | 'range'>;
  /** The source's tags, even where it has none: players differ in what they then assume. */
  tags: { range: string; colorspace: string; color_primaries: string; color_trc: string };
  /** Where chroma samples lie, by the codec's number, if not on the left. */
  chromaSite?: number;
  /** How a player turns the track's frames, and so these. */
  rotation?: Rotation;
  /** Its source has the same rotation and no step draws on it, so its frames need not be turned and turned back. */
  asStored?: true;
  /** Encoded with no look-ahead: sooner, to about the same quality, in more bytes. */
  quick?: true;
}

const NAMEABLE =
  /^(unknown|tv|pc|bt709|bt470m|bt470bg|smpte170m|smpte240m|fcc|iec61966-2-[14]|bt2020(nc|-10)?|smpte2084|arib-std-b67)$/;
const CHROMA_SITES = ['left', 'center', 'topleft', 'top', 'bottomleft', 'bottom'];

/** Nothing if the encoder cannot match the track. */
export function seamFor(
  track: Stream,
  { matrix, range }: Colour,
  { bits, chroma }: WorkingFormat,
  match: Pick<Seam, 'profile' | 'level' | 'setId'>,
): Seam | undefined {
  const { color_range = 'unknown', color_space = 'unknown', color_primaries = 'unknown' } = track;
  const color_trc = track.color_transfer ?? 'unknown';
  const tags = { range: color_range, colorspace: color_space, color_primaries, color_trc };
  if (!Object.values(tags).every((tag) => NAMEABLE.test(tag))) return undefined;
  const [reorder, rotation] = [track.has_b_frames ?? 0, rotationOfTrack(track)];
  // 4:2:2 cannot be turned on its side and back.
  if (bits > 10 || chroma === '444' || (chroma === '422' && rotation)) return undefined;
  const chromaSite = CHROMA_SITES.indexOf(track.chroma_location ?? 'left');
  return {
    ...match,
    reorder,
    colour: { matrix, range },
    tags,
    ...(chromaSite > 0 && { chromaSite }),
    ...(rotation && { rotation }),
  };
}

/** Turns finished frames into the source's kind. */
export function seamFilters(seam: Seam | undefined, working: WorkingFormat): Filter[] {
  if (!seam) return [];
  const { matrix, range } = seam.colour;
  const from = colourIn(working).matrix;
  const colours = { in_color_matrix: from, in_range: 'tv', out_color_matrix: matrix, out_range: range };
  const convert = [{ name: 'scale', options: { flags: SCALE_FLAGS, ...colours } }, pixelFormat(pixelsOf(working))];
  return [
    ...turnBackFilters(seam.rotation),
    ...(matrix === from && range === 'tv' ? [] : convert),
    { name: 'setparams', options: seam.tags },
  ];
}

/** These follow the usual options, and so replace them. */
export function seamTagOptions({ tags }: Seam): string[] {
  // The option calls these two curves by other names than ffprobe and `setparams` do.
  const curve = { bt470m: 'gamma22', bt470bg: 'gamma28' }[tags.color_trc] ?? tags.color_trc;
  return [
    ...['-color_range', tags.range],
    ...['-colorspace', tags.colorspace, '-color_primaries', tags.color_primaries, '-color_trc', curve],
  ];
}

/** The parameters that x264 and x265 share, given the one that turns off the encoder's pyramid of B frames. */
export function seamParams({ reorder, chromaSite }: Seam, noPyramid: string): string[] {
  return [...['bframes=0', noPyramid].slice(reorder, reorder + 1), ...(chromaSite ? [`chromaloc=${chromaSite}`] : [])];
}
