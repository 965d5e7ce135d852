import { markersOf } from '../../finish/markers.js';
import type { Note, NoteStatus } from '../../history/notes.js';
import type { JsonObject } from '../../json.js';
import { quote } from '../../text.js';
import { Ratio } from '../../time/ratio.js';
import type { Ticks } from '../../time/ticks.js';
import type { Timeline } from '../../timeline/timeline.js';
import * as otio from './schema.js';

const COLORS: Record<NoteStatus, string> = { open: 'RED', resolved: 'YELLOW', accepted: 'GREEN' };

function commentOn({ status, actor, replies = [], answer }: Note): string {
  const said = [...replies, { actor: answer?.actor, text: answer?.why }].flatMap(({ actor, text }) =>
    text ? `${actor ? `${actor}: ` : ''}${text}` : [],
  );
  return [`Note${actor ? ` by ${actor}` : ''}, ${status}`, ...said].join('\n');
}

/** The markers that came in with a timeline, and one for each part of a note that plays. */
export function markersFor(timeline: Timeline, notes: readonly Note[]): JsonObject[] {
  const { rate } = timeline;
  const span = (at: Ticks, length: Ticks) => otio.span(otio.time(at, rate), otio.time(length, rate));
  const tickOf = (seconds: number) => Math.round(seconds * Ratio.toNumber(rate));
  const placed = notes
    .filter(({ cut, erased }) => !cut && !erased)
    .flatMap((note) => {
      // One that was written on a still has no times, even when a sound has made a video of that.
      const spans = note.parts ?? [{ start: note.start ?? 0, end: note.end ?? 0 }];
      return spans.map(({ start, end }) => ({ note, at: tickOf(start), end: tickOf(end) }));
    });
  // A timeline that comes back from an editor has the notes among its markers, and they are not to go out twice.
  const keyOf = (at: Ticks, name: string) => `${at} ${name.replace(/[\p{Cc}\s]+/gu, ' ').trim()}`;
  const taken = new Set(placed.map(({ at, note }) => keyOf(at, note.text)));
  const imported = markersOf(timeline).filter(({ at, name }) => !taken.has(keyOf(at, name)));
  return [
    ...imported.map(({ name, comment = '', color, at, length }) =>
      otio.marker(name, comment, span(at, length), {}, color),
    ),
    ...placed.map(({ note, at, end }) => {
      const { id, text, status } = note;
      return otio.marker(text, commentOn(note), span(at, end - at), { note: id, status }, COLORS[status]);
    }),
  ];
}

export const noteLosses = (notes: readonly Note[]): string[] =>
  notes.flatMap(({ cut, status, text }) =>
    cut && status === 'open' ? `the open note ${quote(text)}, whose material is cut` : [],
  );
