import { CutlogError } from '../../errors.js';
import { type Track, tracksOf } from '../../finish/tracks.js';
import type { Note } from '../../history/notes.js';
import type { EditRecord } from '../../history/record.js';
import type { JsonObject } from '../../json.js';
import { AsOf } from '../../mapping/as-of.js';
import type { Ticks } from '../../time/ticks.js';
import { ClipIndex } from '../../timeline/clip-index.js';
import { checkNotBlank } from '../../timeline/generated.js';
import { playing } from '../../timeline/layers.js';
import type { Media } from '../../timeline/media.js';
import type { Op } from '../../timeline/ops.js';
import type { Timeline } from '../../timeline/timeline.js';
import { lossesOf } from './losses.js';
import { markersFor, noteLosses } from './markers.js';
import * as otio from './schema.js';
import { joinsOf, type Locate, mainTrack, soundTrack, upperTracks } from './tracks.js';

export interface OtioRequest {
  name: string;
  timeline: Timeline;
  /** The edits in force, oldest first. */
  records: readonly EditRecord[];
  notes?: readonly Note[];
  shownAt(id: string): Timeline;
  locate: Locate;
}

const MOST_WARNINGS = 30;

/** The sources that a timeline's tracks refer to. */
export function otioMedia(timeline: Timeline): Media[] {
  if (timeline.kind === 'image') {
    throw new CutlogError('UNSUPPORTED', 'otio holds a timeline, and this is a still', {
      hint: 'Export it as a picture',
    });
  }
  checkNotBlank(timeline, 'export');
  const runs = [...playing(timeline.clips), ...tracksOf(timeline).flatMap(({ clips }) => clips)];
  const all = runs.map(({ clip }) => clip.media);
  return [...new Map(all.filter(({ generated }) => !generated).map((media) => [media.sha256, media])).values()];
}

function firstTickOf(op: Op): Ticks | undefined {
  if (op.op === 'freeze') return op.at;
  if (op.op === 'insert') return Math.max(0, op.at - 1);
  if ('ranges' in op) return op.ranges[0]?.start;
  return 'range' in op ? op.range?.start : undefined;
}

/** Where on the final timeline an edit began to act. One that has no place, or has lost it, is marked at the start. */
function placeOf({ parent, effect }: EditRecord, { timeline, shownAt }: OtioRequest): Ticks {
  const [op] = effect.resolved.ops;
  const tick = op && firstTickOf(op);
  if (parent === null || tick === undefined || (op?.op === 'insert' && op.at === 0)) return 0;
  try {
    const map = new AsOf(shownAt(parent), timeline);
    const place = map.range({ start: tick, end: tick + 1 }, '');
    const found = op?.op === 'insert' ? place.end : place.start;
    return Math.min(found, ClipIndex.of(timeline.clips).length - 1);
  } catch {
    return 0;
  }
}

export function lossWarnings(format: string, losses: readonly string[]): string[] {
  const warnings = [...new Set(losses)].map((loss) => `${format} cannot carry ${loss}`);
  return warnings.length <= MOST_WARNINGS
    ? warnings
    : [...warnings.slice(0, MOST_WARNINGS), `and ${warnings.length - MOST_WARNINGS} more`];
}

/** The cut in OpenTimelineIO's terms, and what those leave out. The formats in `../editors` are written from it too. */
export function describeCut(request: OtioRequest): { document: JsonObject; losses: string[] } {
  const { name, timeline, records, notes = [], locate } = request;
  const { rate, canvas, clips } = timeline;
  const joins = joinsOf(timeline);
  const hasOwnSound = playing(clips).some(({ clip }) => clip.media.sound);
  const order = new Map(records.map(({ id }, index) => [id, index]));
  // An edit of an inserted ref is not among the records, and lies under all of them.
  const beside = tracksOf(timeline).sort((a, b) => (order.get(a.record) ?? -1) - (order.get(b.record) ?? -1));
  const isHeard = ({ kind }: Track) => kind === 'sound' || kind === 'music';
  const pictures = beside.filter((track) => !isHeard(track));
  const tracks = [
    ...(canvas ? [mainTrack(timeline, 'Video', joins, locate), ...upperTracks(pictures, timeline, locate)] : []),
    ...(hasOwnSound ? [mainTrack(timeline, 'Audio', joins, locate)] : []),
    ...beside.filter(isHeard).map((track, index) => soundTrack(track, index + (hasOwnSound ? 2 : 1), timeline, locate)),
  ];
  const reasons = records.flatMap((record) => {
    const { id, type, why, effect } = record;
    if (!why?.reason) return [];
    const at = otio.span(otio.time(placeOf(record, request), rate), otio.time(0, rate));
    return [otio.marker(why.reason, `${type}: ${effect.summary}`, at, { record: id })];
  });
  const about = { record: records.at(-1)?.id, origin: timeline.origin.sha256, ...canvas };
  const document = otio.timeline(name, tracks, [...reasons, ...markersFor(timeline, notes)], rate, about);
  return { document, losses: [...lossesOf(timeline, joins), ...noteLosses(notes)] };
}

/** The cut as an OpenTimelineIO document, with a warning for each thing that the format cannot carry. */
export function writeOtio(request: OtioRequest): { text: string; warnings: string[] } {
  const { document, losses } = describeCut(request);
  return { text: `${JSON.stringify(document, null, 4)}\n`, warnings: lossWarnings('OpenTimelineIO', losses) };
}
