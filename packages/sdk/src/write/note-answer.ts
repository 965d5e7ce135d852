import { type EditRecord, type LogRecord, type NoteAnswer, type NoteState, originalOf, stateOf } from '#core';
import type { Store } from '#store';
import { missingFrom, versionsOf } from '../project/ancestry.js';
import type { ProjectState } from '../project/context.js';

/** What a write changed, in ids that outlast a rebase. */
function changeBetween(store: Store, from: string, to: string): NoteAnswer {
  const { onlyA, onlyB } = store.views.divergence(from, to);
  const read = (ids: string[]) => ids.map((id) => store.log.get<EditRecord>(id));
  const [before, after] = [read(onlyA), read(onlyB)];
  const kept = new Set(after.map(originalOf));
  const added = missingFrom(store, before, after).map((edit) => versionsOf(store, edit)[0] as string);
  const removed = before.map(originalOf).filter((id) => !kept.has(id));
  // A change of order adds and removes nothing, and is known by the copy that it made.
  return { added: added.length + removed.length === 0 && after.length > 0 ? [to] : added, removed };
}

function changeOf(store: Store, record: LogRecord): NoteAnswer {
  if (record.kind === 'edit') return { added: versionsOf(store, record).slice(0, 1), removed: [] };
  const to = stateOf(record) as string;
  const isMove = record.kind === 'pointer' && record.type !== 'label' && record.effect.from !== null;
  return isMove ? changeBetween(store, record.effect.from as string, to) : changeOf(store, store.log.get(to));
}

/** The answer that a ref stands for. A branch stands for its last write, which may be a batch or a move. */
export function answerNamed({ store, refs }: ProjectState, ref: string, { first, seen }: NoteState) {
  const { views, log } = store;
  const edit = refs.edit(ref, seen);
  const state = views.branch(ref);
  const record = state ? log.get(state.last) : refs.record(ref, seen);
  const before = state && views.stateBefore(state.last)?.head;
  const change = () => (before ? changeBetween(store, before, edit) : changeOf(store, record));
  // Where nothing has been written since the person looked, the answer is in words alone.
  const isWords = edit === seen && log.get(edit).seq < first.seq;
  return { edit, branch: record.branch ?? first.branch, answer: isWords ? { added: [], removed: [] } : change() };
}
