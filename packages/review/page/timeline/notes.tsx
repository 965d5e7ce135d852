import { useMemo } from 'preact/hooks';
import type { Note } from '#sdk';
import { standingOf } from '../notes/note-item.js';
import type { ShownNotes } from '../notes/use-notes.js';
import type { Transport } from '../player/transport.js';
import { type Item, Row } from './row.js';
import type { Viewport } from './viewport.js';

/** A note whose material was cut lies where that would be. */
function itemsOf({ note }: { note: Note }): Item[] {
  const { text, status, start, end, near = 0, cut, parts } = note;
  const name = `${text} (${standingOf(note).toLowerCase()}${cut ? ', its material was cut' : ''})`;
  const spans = parts ?? [{ start: start ?? near, end: end ?? near }];
  return spans.map((span) => ({ ...span, name, status: cut ? `${status} cut` : status }));
}

interface Props {
  listed: ShownNotes['listed'];
  view: Viewport;
  transport: Transport;
}

export function NotesRow({ listed, view, transport }: Props) {
  const items = useMemo(() => (listed ?? []).flatMap(itemsOf).sort((a, b) => a.start - b.start), [listed]);
  if (items.length === 0) return null;
  const onSeek = (time: number) => transport.seek('b', time);
  return <Row name="notes" kind="of-notes" {...{ items, view, onSeek }} onPick={({ start }) => onSeek(start)} />;
}
