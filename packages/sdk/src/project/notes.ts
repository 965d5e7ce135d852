import {
  type EditRecord,
  footageOf,
  NOTE_TYPES,
  type Note,
  type NoteAnswer,
  type NotePin,
  type NoteRecord,
  type NoteState,
  type NoteStatus,
  noteFrom,
  noteStates,
  originalOf,
  PinFinder,
} from '#core';
import type { Store } from '#store';

/** Every note, by its id, oldest first. */
export function allNotes({ log, views }: Store): Map<string, NoteState> {
  const records = NOTE_TYPES.flatMap((type) => views.recordIds({ type })).map((id) => log.get<NoteRecord>(id));
  return noteStates(records.sort((a, b) => a.seq - b.seq));
}

/** What the versions of one piece have in common. Two blank timelines are two pieces, however alike. */
export function pieceOf({ log, views, timelines }: Store, edit: string): NotePin['piece'] {
  const { root } = views.edit(edit);
  const { origin } = timelines.at(root);
  return [originalOf(log.get<EditRecord>(root)), ...(origin.generated ? [] : [footageOf(origin)])];
}

export const isSamePiece = (a: NotePin['piece'], b: NotePin['piece']) => a.some((name) => b.includes(name));

/** Tells whether an answer holds at an edit, under whichever ids a rebase has given its edits. */
export function answersAt({ views }: Store, edit: string): (answer: NoteAnswer) => boolean {
  let chain: Set<string> | undefined;
  const isInForce = (id: string) => {
    chain ??= new Set(views.chain(edit));
    return chain.has(id) || views.copiesOf(id).some((copy) => chain?.has(copy));
  };
  return ({ added, removed }) => added.every(isInForce) && !removed.some(isInForce);
}

/** The notes on the piece that an edit shows. One whose answer does not hold there is open there. */
export function notesAt(store: Store, edit: string): { state: NoteState; status: NoteStatus }[] {
  const states = [...allNotes(store).values()];
  if (states.length === 0) return [];
  const [piece, holds] = [pieceOf(store, edit), answersAt(store, edit)];
  return states
    .filter(({ pin }) => isSamePiece(pin.piece, piece))
    .map((state) => ({ state, status: state.answer && !holds(state.answer) ? 'open' : state.status }));
}

export const countOpenNotes = (store: Store, edit: string): number =>
  notesAt(store, edit).filter(({ status }) => status === 'open').length;

/** The notes as they stand at an edit, in the order in which they play. */
export function listNotes(store: Store, edit: string, wanted?: NoteStatus): Note[] {
  const [now, [firstImport]] = [store.timelines.at(edit), pieceOf(store, edit)];
  const finders = new Map<string, PinFinder>();
  const placeOf = (pin: NotePin) => {
    const finder =
      finders.get(pin.edit) ?? new PinFinder(store.timelines.at(pin.edit), now, pin.piece[0] !== firstImport);
    finders.set(pin.edit, finder);
    return finder.place(pin);
  };
  const notes = notesAt(store, edit)
    .filter(({ status }) => wanted === undefined || status === wanted)
    .map(({ state, status }) => noteFrom(state, status, placeOf(state.pin)));
  const timeOf = ({ start, near }: Note) => start ?? near ?? 0;
  return notes.sort((a, b) => timeOf(a) - timeOf(b));
}
