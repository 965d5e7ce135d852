import { checkLimit, type Media, Ratio, type Size } from '#core';
import type { RenderContext } from '../../context.js';
import { addedDelay } from '../../formats/mp4/fragments.js';
import type { ProbeRequest } from '../../types/requests.js';
import {
  type Contents,
  type Frame,
  MISSING_SECONDS,
  ratioIn,
  readFirstFrame,
  type Stream,
  statedSeconds,
  tagOf,
} from '../streams.js';
import { formatOf, isMp4 } from '../tracks.js';
import { unreadable } from '../unreadable.js';
import { aviSoundDelay } from './avi-delay.js';
import { colourOf } from './colour.js';
import { type Conform, evenSize, sourceOf } from './conform.js';
import { depthOf } from './depth.js';
import { getPacketIndex } from './packet-index.js';
import type { Packets } from './packets.js';
import { timingOf, timingOfFields, timingOfGif } from './timing.js';

/** A file that ffprobe has opened, and the track to show. */
export interface Opened {
  path: string;
  standIn: boolean;
  contents: Contents;
  track: Stream;
  packets: Packets;
  /** If it has been decoded already. */
  firstFrame?: Frame;
}

/** Pixels this close to square are a rounding in an earlier resize, and are not worth scaling for. */
const NEARLY_SQUARE = 0.005;
/** A display matrix that mirrors top and bottom, for which ffprobe states no rotation. */
const UPSIDE_DOWN = /^0+1: +\S+ +-/m;
const BROADCAST = /^mpeg(ts)?$/;
export const ALPHA_DECODERS: Record<string, string> = { vp8: 'libvpx', vp9: 'libvpx-vp9' };

function isCutOff({ times, lastDuration }: Packets, { contents, track }: Opened, timeBase: Ratio): boolean {
  const end = (times.at(-1) ?? 0) + lastDuration - Math.min(0, times[0] ?? 0);
  const unit = Ratio.toNumber(timeBase);
  // ffprobe shortens an AVI's duration to suit the file's size, but leaves its count of frames.
  const stated = contents.format.format_name === 'avi' ? Number(track.nb_frames) * unit : statedSeconds(track);
  return stated - end * unit > MISSING_SECONDS;
}

const hasClosedCaptions = ({ side_data_list = [] }: Frame) =>
  side_data_list.some(({ side_data_type = '' }) => side_data_type.includes('Closed Captions'));

/** The frames up to the first that may be missing or half there. */
function whole(packets: Packets): Packets {
  return { ...packets, times: packets.times.filter((time) => time < packets.lastDecoded), lastDuration: 0 };
}

function geometryOf(track: Stream, frame: Frame): Pick<Conform, 'stored' | 'displayed' | 'turned'> {
  const { width = 0, height = 0 } = frame;
  const stated = ratioIn(track.sample_aspect_ratio) ?? ratioIn(frame.sample_aspect_ratio) ?? Ratio.ONE;
  const aspect = Math.abs(Ratio.toNumber(stated) - 1) < NEARLY_SQUARE ? Ratio.ONE : stated;
  const { rotation, displaymatrix = '' } = track.side_data_list?.find((data) => data.rotation !== undefined) ?? {};
  const sideways = Math.abs(Math.round(rotation ?? 0)) % 180 === 90;
  const upright = (size: Size) => (sideways ? { width: size.height, height: size.width } : size);
  return {
    stored: upright({ width, height }),
    displayed: upright({ width: Ratio.round(Ratio.mul([width, 1], aspect)), height }),
    turned: Boolean(rotation) || UPSIDE_DOWN.test(displaymatrix),
  };
}

function conformOf(
  { path, standIn, contents, track }: Opened,
  packets: Packets,
  frame: Frame,
  timeBase: Ratio,
): Conform {
  const [earliest = 0] = packets.times;
  const origin = frame.best_effort_timestamp ?? earliest;
  const geometry = geometryOf(track, frame);
  const decoder = tagOf(track, 'alpha_mode') === '1' ? ALPHA_DECODERS[track.codec_name ?? ''] : undefined;
  const delay = isMp4(contents) ? addedDelay(path, Number(track.id)) : 0;
  const start = Ratio.mul([packets.stamped ? origin : earliest, 1], timeBase);
  const soundDelay = aviSoundDelay(contents, packets.times, timeBase);
  return {
    ...geometry,
    standIn,
    stream: track.index,
    start,
    ...(soundDelay && { soundStart: Ratio.add(start, soundDelay) }),
    ...(delay > 0 && { soundStart: Ratio.mul([origin - delay, 1], timeBase) }),
    timeBase,
    origin,
    stamped: packets.stamped,
    seeksToKeyframes: !BROADCAST.test(contents.format.format_name),
    decoder: decoder ?? null,
    interlaced: frame.interlaced_frame === 1,
    ...(frame.interlaced_frame === 1 && { everyField: true }),
    transparent: decoder !== undefined || /^(yuva|ya|gbrap|pal8)|rgba|bgra|argb|abgr/.test(frame.pix_fmt ?? ''),
    colour: colourOf({ ...track, ...frame }, geometry.stored),
    ...depthOf(track, frame),
  };
}

export function checkLimits(name: string, { width, height }: Size, seconds: number): void {
  checkLimit('videoSide', Math.max(width, height), name);
  checkLimit('videoPixels', width * height, name);
  checkLimit('duration', seconds, name);
}

async function decodeFirstFrame({ path, track, firstFrame }: Opened, packets: Packets, { name, signal }: ProbeRequest) {
  if (packets.times.length === 0) throw unreadable(name, 'holds no whole frame', 'Copy or record the file again');
  const frame = firstFrame ?? (await readFirstFrame(path, track.index, packets.lead, signal));
  if (frame) return frame;
  const codec = track.codec_name ?? track.codec_tag_string;
  const hint = 'Convert it to H.264, or set CUTLOG_FFMPEG and CUTLOG_FFPROBE to a build that decodes it';
  throw unreadable(name, `holds ${codec} video that this ffmpeg cannot decode`, hint);
}

/** Finds out how to show a track at one size and rate, and indexes it. The sound is left for the caller. */
export async function probeVideo(opened: Opened, request: ProbeRequest, context: RenderContext) {
  const { contents, track, packets: read } = opened;
  const { sha256, name } = request;
  const timeBase = ratioIn(track.time_base) ?? Ratio.ONE;
  const cutOff = isCutOff(read, opened, timeBase);
  const packets = cutOff ? whole(read) : read;
  const frame = await decodeFirstFrame(opened, packets, request);
  const conform = conformOf(opened, packets, frame, timeBase);

  const times = packets.times.filter((time) => !packets.stamped || time >= conform.origin);
  const timing =
    track.codec_name === 'gif'
      ? timingOfGif(times, packets.lastDuration, timeBase)
      : timingOf(times, packets.lastDuration, timeBase, ratioIn(track.r_frame_rate));
  const { rate, length } = conform.everyField ? timingOfFields(timing) : timing;
  const seconds = length / Ratio.toNumber(rate);
  const { displayed } = conform;
  checkLimits(name, displayed, seconds);
  const size = evenSize(displayed);
  const format = formatOf(contents, track);
  const hasAlpha = conform.transparent;
  const media: Media = {
    sha256,
    name,
    kind: 'video',
    format,
    videoCodec: track.codec_name,
    rate,
    length,
    size,
    hasAlpha,
    sound: null,
    conform,
  };
  await getPacketIndex(sourceOf(media), context, read);

  const warnings: string[] = [];
  if (cutOff) warnings.push(`${name} is cut off; the ${seconds.toFixed(2)} s that play were imported`);
  if (size.width !== displayed.width || size.height !== displayed.height) {
    const [from, to] = [displayed, size].map(({ width, height }) => `${width}x${height}`);
    warnings.push(`${from} was made ${to}, because video needs an even width and height`);
  }
  if (hasClosedCaptions(frame)) {
    warnings.push('Left out: the closed captions in the picture (CEA-608 or 708); give them to `captions` as SRT');
  }
  return { media, warnings };
}
