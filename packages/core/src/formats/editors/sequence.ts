import { tracksOf } from '../../finish/tracks.js';
import type { NoteStatus } from '../../history/notes.js';
import { Ratio } from '../../time/ratio.js';
import type { Ticks } from '../../time/ticks.js';
import type { Timecode } from '../../time/timecode.js';
import type { Media, Size } from '../../timeline/media.js';
import { placed } from '../../timeline/timeline.js';
import type { Join, Location } from '../otio/tracks.js';
import { describeCut, type OtioRequest } from '../otio/write.js';

/** A file as an editor sees it. */
export interface SequenceSource extends Location {
  media: Media;
  url: string;
  /** How its frames are labelled. An interlaced file has one frame for two ticks. */
  clock: Omit<Timecode, 'frame'>;
}

/** A stretch of a track, in the sequence's frames. */
export interface SequenceItem {
  /** Null for a gap. */
  source: SequenceSource | null;
  start: Ticks;
  length: Ticks;
  /** Seconds into the file at which the first frame to play begins. */
  from: Ratio;
  /** 0 holds a frame, and less plays backwards. */
  speed: Ratio;
  /** The transitions at its two ends. */
  opening?: Join;
  closing?: Join;
  /** It covers only part of the picture. */
  isOverlay?: boolean;
}

export interface SequenceTrack {
  name: string;
  items: SequenceItem[];
}

/** A cut with every item at its own time, as the formats that count in frames need it. */
export interface Sequence {
  name: string;
  clock: Omit<Timecode, 'frame'>;
  size: Size | null;
  length: Ticks;
  sources: SequenceSource[];
  video: SequenceTrack[];
  audio: SequenceTrack[];
  /** A moment has no `length`. Only a note has a `status`. */
  markers: { at: Ticks; length: Ticks; name: string; comment: string; color: string; status?: NoteStatus }[];
  /** Each finishes the sentence "The format cannot carry …". */
  losses: string[];
}

type OtioTime = { value: number; rate: number };
type OtioRange = { start_time: OtioTime; duration: OtioTime };
type OtioItem = {
  source_range: OtioRange;
  metadata: { cutlog?: { sha256?: string } };
  effects: { time_scalar?: number }[];
};
type OtioTransition = { name: string; in_offset: OtioTime; out_offset: OtioTime };
type OtioTrack = { name: string; kind: 'Video' | 'Audio'; children: (OtioItem | OtioTransition)[] };
type OtioMarker = {
  name: string;
  comment: string;
  color: string;
  marked_range: OtioRange;
  metadata: { cutlog: { status?: NoteStatus } };
};
type OtioStack = { children: OtioTrack[]; markers: OtioMarker[] };

/** These formats count in frames even where there is no picture. */
const SOUND_ONLY_RATE: Ratio = [30, 1];

export const secondsAt = (frames: Ticks, { rate }: { rate: Ratio }): Ratio => Ratio.div([frames, 1], rate);
export const endOf = ({ start, length }: SequenceItem): Ticks => start + length;
export const isRetimed = ({ speed }: SequenceItem): boolean => !Ratio.equal(speed, Ratio.ONE);
export const durationOf = ({ media }: SequenceSource): Ratio => secondsAt(media.length, media);
/** The seconds since midnight at which the file's timecode starts. */
export const originOf = ({ firstTick, media }: SequenceSource): Ratio => secondsAt(firstTick, media);

/** Seconds into its file at which an item is, or would be, on a frame of the sequence. */
export function positionAt({ start, from, speed }: SequenceItem, frame: Ticks, clock: Sequence['clock']): Ratio {
  return Ratio.add(from, Ratio.mul(secondsAt(frame - start, clock), speed));
}

/** As `positionAt`, for a format that plays backwards from the end of a frame. */
export function edgeAt(item: SequenceItem, frame: Ticks, clock: Sequence['clock']): Ratio {
  const lead = item.source && item.speed[0] < 0 ? secondsAt(1, item.source.media) : Ratio.ZERO;
  return Ratio.add(positionAt(item, frame, clock), lead);
}

export const paceOf = ({ speed }: SequenceItem): Ratio => [Math.abs(speed[0]), speed[1]];

/** As `edgeAt`, in the whole file as it would be after the item's change of speed, which must not be a freeze. */
export function retimedAt(item: SequenceItem, source: SequenceSource, frame: Ticks, clock: Sequence['clock']): Ratio {
  const position = edgeAt(item, frame, clock);
  const played = item.speed[0] < 0 ? Ratio.sub(durationOf(source), position) : position;
  return Ratio.max(Ratio.ZERO, Ratio.div(played, paceOf(item)));
}

/** The frames on which an item plays at all, which reach through its transitions. */
export function reachOf(item: SequenceItem): [start: Ticks, end: Ticks] {
  return [item.start - (item.opening?.before ?? 0), endOf(item) + (item.closing?.after ?? 0)];
}

/** The same material between two other frames. */
export function between(item: SequenceItem, start: Ticks, end: Ticks, clock: Sequence['clock']): SequenceItem {
  return { ...item, start, length: end - start, from: positionAt(item, start, clock) };
}

/** Equal for the picture and the sound of one clip. */
export const identityOf = ({ source, start, length, from, speed }: SequenceItem): string =>
  [source?.media.sha256, start, length, from, speed].join(' ');

/** The sounds that a format which counts only whole frames has to move. */
export function roundingLosses(tracks: readonly SequenceTrack[], { rate }: Sequence['clock']): string[] {
  return tracks.flatMap(({ items }) =>
    items.flatMap(({ source, from }) =>
      source?.media.kind === 'audio' && Ratio.mul(from, rate)[1] !== 1
        ? [`a start between two frames of ${source.media.name}, which may move by half a frame`]
        : [],
    ),
  );
}

function secondsIn({ value, rate }: OtioTime, source: SequenceSource, sequenceRate: Ratio): Ratio {
  const { media, firstTick } = source;
  if (rate === Ratio.toNumber(media.rate)) return Ratio.div(Ratio.fromNumber(value - firstTick), media.rate);
  // A sound that is counted in frames still starts on a sample.
  const sample = Math.round((value / Ratio.toNumber(sequenceRate)) * Ratio.toNumber(media.rate)) - firstTick;
  return secondsAt(Math.max(0, sample), media);
}

/** The description that OpenTimelineIO is written from, so that all formats agree on the cut. */
export function sequenceOf(request: Omit<OtioRequest, 'locate'>, sources: readonly SequenceSource[]): Sequence {
  const { name, timeline } = request;
  const byHash = new Map(sources.map((source) => [source.media.sha256, source]));
  const { document, losses } = describeCut({ ...request, locate: ({ sha256 }) => byHash.get(sha256) as Location });
  const { children: tracks, markers } = document.tracks as OtioStack;
  const rate = timeline.kind === 'video' ? timeline.rate : SOUND_ONLY_RATE;
  const { clock: own } = byHash.get(placed(timeline.clips)[0]?.clip.media.sha256 ?? '') ?? {};
  const clock = { rate, dropFrame: own?.dropFrame === true && rate[1] === 1001 && Ratio.round(rate) % 30 === 0 };
  const frameOf = (tick: Ticks) => Ratio.round(Ratio.mul(secondsAt(tick, timeline), rate));
  const overlays = new Set(
    tracksOf(timeline).flatMap(({ kind, clips }) =>
      kind === 'overlay' ? clips.map(({ clip, start }) => `${clip.media.sha256} ${start}`) : [],
    ),
  );

  function itemsOf({ children }: OtioTrack, isUpper: boolean): SequenceItem[] {
    const items: SequenceItem[] = [];
    let [tick, opening]: [Ticks, Join | undefined] = [0, undefined];
    for (const child of children) {
      const start = frameOf(tick);
      if ('in_offset' in child) {
        const [before, after] = [frameOf(child.in_offset.value), frameOf(child.out_offset.value)];
        opening = before + after > 0 ? { type: child.name, before, after } : undefined;
        continue;
      }
      const sha256 = child.metadata.cutlog?.sha256 ?? '';
      const source = byHash.get(sha256) ?? null;
      const isOverlay = isUpper && overlays.has(`${sha256} ${tick}`);
      tick += child.source_range.duration.value;
      const [length, last] = [frameOf(tick) - start, items.at(-1)];
      if (length === 0) continue;
      if (!last?.source && !source) opening = undefined;
      if (last) last.closing = opening;
      const moves = source && source.media.kind !== 'image';
      // A still has no times of its own, but a transition must not reach before its 0.
      const from = moves
        ? secondsIn(child.source_range.start_time, source, rate)
        : secondsAt(opening?.before ?? 0, clock);
      const speed = Ratio.fromNumber(child.effects[0]?.time_scalar ?? 1);
      items.push({ source, start, length, from, speed, opening: last && opening, isOverlay });
      opening = undefined;
    }
    return items;
  }

  const tracksLike = (kind: OtioTrack['kind']) =>
    tracks
      .filter((track) => track.kind === kind)
      .map((track, index) => ({ name: track.name, items: itemsOf(track, kind === 'Video' && index > 0) }));
  const [video, audio] = [tracksLike('Video'), tracksLike('Audio')];
  const length = Math.max(0, ...[...video, ...audio].flatMap(({ items }) => items.slice(-1).map(endOf)));
  return {
    name,
    clock,
    size: timeline.canvas,
    length,
    sources: [...sources],
    video,
    audio,
    markers: markers.map(({ name, comment, color, marked_range: { start_time, duration }, metadata }) => {
      const at = Math.min(length - 1, frameOf(start_time.value));
      const end = duration.value > 0 ? Math.min(length, frameOf(start_time.value + duration.value)) : at;
      return { at, length: end - at, name, comment, color, status: metadata.cutlog.status };
    }),
    losses: [
      ...(timeline.kind === 'video' ? [] : [`cuts between frames: sound alone is counted at ${rate[0]} a second`]),
      ...losses.map((loss) => loss.replace('is marked as a custom transition', 'will be a dissolve')),
    ],
  };
}
