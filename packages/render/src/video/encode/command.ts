import { Ratio } from '#core';
import { pixelFormat, pixelsOf, SCALE_FLAGS, STANDARD, tagOptions } from '../../filtergraph/working-format.js';
import { takesAnySize } from '../../source/video/conform.js';
import type { Chain, Filter } from '../../types/filter.js';
import { CODECS, codecFor } from '../plan/codecs.js';
import { seamFilters } from '../plan/copy/seam.js';
import { asDecoded } from '../plan/copy/shortcuts.js';
import { type Chunk, type DecodeJob, inputsOf, timeScaleOf } from '../plan/plan.js';
import { decodeJobGraph, numbered, PICTURE } from './graph.js';

/** All that ffmpeg is told about a job, but for the paths and where to seek. */
export interface Command {
  /** For each of the job's inputs. */
  decode: string[][];
  graph: Chain[];
  encode: string[];
}

/** A seek in a broadcast stream lands in mid-GOP, so it starts early. */
const BROADCAST_LEAD_SECONDS = 0.5;
export const EVERY_FRAME = ['-map', `[${PICTURE}]`, '-fps_mode', 'passthrough'];
export const REPEATABLE = ['-threads', '1', '-fflags', '+bitexact', '-flags', '+bitexact'];
export const NO_METADATA = ['-map_metadata', '-1', '-map_chapters', '-1'];

export function decodeOptions(job: DecodeJob): string[][] {
  return inputsOf(job).map(({ source }) => [
    ...['-copyts', '-threads', '1', '-filter_complex_threads', '1'],
    ...(source.decoder ? ['-c:v', source.decoder] : []),
    // A graph that is built anew when the frame's size changes loses count of its frames.
    ...(takesAnySize(source) ? ['-reinit_filter', '0'] : []),
  ]);
}

/** Starts decoding at the job's keyframe, or `earlier` seconds before it. */
export function seekOptions({ source, window }: DecodeJob, earlier = 0): string[] {
  if (window.keyframe === null) return [];
  const lead = earlier + (source.seeksToKeyframes ? 0 : BROADCAST_LEAD_SECONDS);
  const seconds = window.keyframe * Ratio.toNumber(source.timeBase) - lead;
  if (seconds <= Ratio.toNumber(source.start)) return [];
  // Rounded up, because a microsecond too soon is a whole GOP too soon.
  return ['-noaccurate_seek', '-seek_timestamp', '1', '-ss', (Math.ceil(seconds * 1e6) / 1e6).toFixed(6)];
}

/** Threads cost memory and some time in all, so only a chunk that may be made alone, and is slow, has more than one. */
export const threadsOf = ({ atEdit, encoding }: Chunk): number =>
  (atEdit && !encoding.seam?.quick && CODECS[encoding.codec].threadsAtEdit) || 1;

export function chunkCommand(planned: Chunk): Command {
  const chunk = asDecoded(planned);
  const { encoding } = chunk;
  const { working = STANDARD } = encoding;
  const { encoder, stores, container, tag, options } = codecFor(encoding);
  const pixels = pixelsOf(stores?.(working) ?? working);
  const widen =
    pixels === pixelsOf(working) ? [] : [{ name: 'scale', options: { flags: SCALE_FLAGS } }, pixelFormat(pixels)];
  return {
    decode: decodeOptions(chunk).map((input) => (encoding.seam?.asStored ? [...input, '-noautorotate'] : input)),
    graph: decodeJobGraph(
      chunk,
      encoding.size,
      [...widen, ...seamFilters(encoding.seam, working), ...numbered(0, encoding.rate)],
      working,
    ),
    encode: [
      ...[...EVERY_FRAME, ...REPEATABLE, ...NO_METADATA, ...tagOptions(working)],
      ...(threadsOf(chunk) > 1 ? ['-threads', `${threadsOf(chunk)}`] : []),
      ...['-c:v', encoder, ...options(encoding), ...(tag ? ['-tag:v', tag] : [])],
      ...['-video_track_timescale', `${timeScaleOf(encoding.rate).perSecond}`, '-f', container],
    ],
  };
}

/** Colour is stored for pairs of pixels. Smoothing it looks best, but spreads it past an edge that is to be measured. */
const CHROMA = { smooth: SCALE_FLAGS, exact: 'neighbor+accurate_rnd+bitexact' };
export type Chroma = keyof typeof CHROMA;

const toSrgb = (chroma: Chroma): Filter[] => [
  { name: 'scale', options: { flags: `${CHROMA[chroma]}+full_chroma_int`, in_color_matrix: 'bt709', in_range: 'tv' } },
  pixelFormat('rgb24'),
  // Players show BT.709 as sRGB; a PNG that said otherwise would look lighter than the video.
  { name: 'setparams', options: { color_trc: 'iec61966-2-1' } },
];

export function frameCommand(job: DecodeJob, canvas: Chunk['encoding']['size'], chroma: Chroma = 'smooth'): Command {
  return {
    decode: decodeOptions(job),
    graph: decodeJobGraph(job, canvas, toSrgb(chroma)),
    encode: [
      ...EVERY_FRAME,
      ...REPEATABLE,
      ...NO_METADATA,
      '-c:v',
      'png',
      '-compression_level',
      '3',
      '-f',
      'image2pipe',
    ],
  };
}
