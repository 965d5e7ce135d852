import { Ratio } from '#core';
import type { FileContext } from '../context.js';
import { identityOf } from '../ffmpeg/binaries.js';
import { type FfprobeOptions, ffprobeJson } from '../ffmpeg/ffprobe.js';

/** What ffprobe says of a frame, and of a track as a whole. */
export interface Appearance {
  width?: number;
  height?: number;
  pix_fmt?: string;
  sample_aspect_ratio?: string;
  color_range?: string;
  color_space?: string;
  color_transfer?: string;
  color_primaries?: string;
}

export interface Stream extends Appearance {
  index: number;
  /** The container's own number for the track, in hexadecimal. */
  id?: string;
  has_b_frames?: number;
  codec_type?: string;
  codec_name?: string;
  codec_tag_string?: string;
  chroma_location?: string;
  field_order?: string;
  time_base?: string;
  r_frame_rate?: string;
  avg_frame_rate?: string;
  sample_rate?: string;
  duration?: string;
  nb_frames?: string;
  disposition?: Record<string, number>;
  tags?: Record<string, string>;
  side_data_list?: SideData[];
}

type SphereNumber = 'yaw' | 'pitch' | 'roll' | 'padding' | `bound_${'top' | 'bottom' | 'left' | 'right'}`;

type SideData = Partial<Record<SphereNumber, number>> & {
  side_data_type?: string;
  rotation?: number;
  displaymatrix?: string;
  projection?: string;
  /** Of a stereo picture: how the two eyes' views are packed. */
  type?: string;
};

export interface Frame extends Appearance {
  best_effort_timestamp?: number;
  interlaced_frame?: number;
  side_data_list?: SideData[];
}

export interface Contents {
  format: { format_name: string; start_time?: string; tags?: Record<string, string> };
  streams: Stream[];
  chapters: { start_time?: string; end_time?: string; tags?: Record<string, string> }[];
}

export function readContents(path: string, how: FfprobeOptions): Promise<Contents> {
  return ffprobeJson<Contents>(path, ['-show_format', '-show_streams', '-show_chapters'], how);
}

/** A stored file's contents, which are read once for its import and its renders. */
export function getContents(sha256: string, { cache, sourcePath, signal }: FileContext, name?: string) {
  const inputs = { contentsOf: sha256, program: identityOf('ffprobe') };
  return cache.remember('probes', inputs, () => readContents(sourcePath(sha256), { name, signal }));
}

/** The first frame that comes of decoding a track's first `packets` packets. */
export async function readFirstFrame(path: string, stream: number, packets: number, signal?: AbortSignal) {
  const options = ['-select_streams', `${stream}`, '-read_intervals', `%+#${packets}`, '-show_frames'];
  const { frames } = await ffprobeJson<{ frames?: Frame[] }>(path, options, { signal });
  return frames?.[0];
}

/** `30000/1001` or `4:3`. ffprobe writes a zero for what it does not know. */
export function ratioIn(text: string | undefined): Ratio | undefined {
  const [above = 0, below = 0] = (text ?? '').split(/[/:]/).map(Number);
  return above > 0 && below > 0 ? Ratio.of(above, below) : undefined;
}

/** Containers differ in the case of their tags. */
export function tagOf({ tags = {} }: Pick<Stream, 'tags'>, name: string): string | undefined {
  return Object.entries(tags).find(([key]) => key.toLowerCase() === name)?.[1];
}

/** A file is cut off if it states this many seconds more than it holds. */
export const MISSING_SECONDS = 0.25;

/** NaN if the track states no length. */
export function statedSeconds(track: Stream): number {
  const clock = tagOf(track, 'duration')?.split(':');
  return clock ? clock.reduce((seconds, part) => seconds * 60 + Number(part), 0) : Number(track.duration);
}
