import {
  type EditRecord,
  footageOf,
  type MarkedMaterial,
  markedMaterial,
  NOTE_TYPES,
  type Note,
  type NoteAnswer,
  type NoteOnRef,
  type NotePin,
  type NoteRecord,
  type NoteState,
  type NoteStatus,
  noteFrom,
  noteOnRef,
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

/** The notes on the piece that an edit shows. */
export function notesAt(store: Store, edit: string): NoteOnRef[] {
  const states = [...allNotes(store).values()];
  if (states.length === 0) return [];
  const [piece, holds] = [pieceOf(store, edit), answersAt(store, edit)];
  return states.filter(({ pin }) => isSamePiece(pin.piece, piece)).map((state) => noteOnRef(state, holds));
}

export const countOpenNotes = (store: Store, edit: string): number =>
  notesAt(store, edit).filter(({ status }) => status === 'open').length;

/** By the note's id. The timelines that many notes were written on would not all fit in memory. */
const materials = new WeakMap<Store, Map<string, MarkedMaterial>>();

function materialOf(store: Store, { first, pin }: NoteState): MarkedMaterial {
  const known = materials.get(store) ?? new Map<string, MarkedMaterial>();
  const material = known.get(first.id) ?? markedMaterial(store.timelines.at(pin.edit), pin);
  materials.set(store, known.set(first.id, material));
  return material;
}

/** The notes as they stand at an edit, in the order in which they play. */
export function listNotes(store: Store, edit: string, wanted?: NoteStatus): Note[] {
  const notes = notesAt(store, edit).filter(({ status }) => wanted === undefined || status === wanted);
  if (notes.length === 0) return [];
  const [finder, [firstImport]] = [new PinFinder(store.timelines.at(edit)), pieceOf(store, edit)];
  const placeOf = (state: NoteState) =>
    finder.place(materialOf(store, state), {
      isOtherImport: state.pin.piece[0] !== firstImport,
      timeline: () => store.timelines.at(state.pin.edit),
    });
  const timeOf = ({ start, near }: Note) => start ?? near ?? 0;
  return notes.map((note) => noteFrom(note, placeOf(note.state))).sort((a, b) => timeOf(a) - timeOf(b));
}
