import { factsOf, NOTE_STATUSES } from '#core';
import { currentHalt } from '../gate/current-policy.js';
import type { CallContext } from '../project/context.js';
import { notesAt } from '../project/notes.js';
import type { ProjectStatus } from '../types/results.js';

export function readStatus({ ref }: { ref: string }, { project: { store, refs } }: CallContext): ProjectStatus {
  const head = refs.edit(ref);
  const notes = notesAt(store, head);
  const counts = NOTE_STATUSES.map((wanted) => [wanted, notes.filter(({ status }) => status === wanted).length]);
  return {
    head,
    facts: factsOf(store.timelines.at(head)),
    notes: Object.fromEntries(counts),
    pending: store.views.actions({ status: 'pending' }).map(({ id }) => id),
    halt: currentHalt(store)?.message ?? null,
  };
}
