import { useMemo } from 'preact/hooks';
import type { ResultOf } from '../../src/calls.js';
import { useLatestAnswer } from '../latest-answer.js';
import type { Transport } from '../player/transport.js';
import { type Item, Row } from './row.js';
import type { View } from './view.js';

/** A note whose material was cut lies where that would be. */
function itemsOf({ text, status, start, end, near = 0, cut, parts }: ResultOf<'notes'>[number]): Item[] {
  const name = `${text} (${status}${cut ? ', its material was cut' : ''})`;
  const spans = parts ?? [{ start: start ?? near, end: end ?? near }];
  return spans.map((span) => ({ ...span, name, status: cut ? `${status} cut` : status }));
}

interface Props {
  id: string;
  /** Changes with each new record. */
  round: string;
  view: View;
  transport: Transport;
}

export function NotesRow({ id, round, view, transport }: Props) {
  const { result, record } = useLatestAnswer('notes', id, round);
  const items = useMemo(() => (result ?? []).flatMap(itemsOf).sort((a, b) => a.start - b.start), [result]);
  if (record !== id || items.length === 0) return null;
  const onSeek = (time: number) => transport.seek('b', time);
  return <Row name="notes" kind="of-notes" {...{ items, view, onSeek }} onPick={({ start }) => onSeek(start)} />;
}
