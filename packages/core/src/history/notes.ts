import type { Span } from '../timeline/facts.js';
import type { DraftRecord, NoteAnswer, NotePin, NoteRecord } from './record.js';

export const NOTE_STATUSES = ['open', 'resolved', 'accepted'] as const;
export type NoteStatus = (typeof NOTE_STATUSES)[number];

/** The record that makes a person's note, and those that follow it up. */
export const NOTE_TYPES = ['note', 'resolveNote', 'acceptNote', 'reopenNote'] as const;
export type NoteType = (typeof NOTE_TYPES)[number];

export const isAboutNote = ({ kind, type }: DraftRecord): boolean =>
  kind === 'note' && NOTE_TYPES.some((known) => known === type);

/** Where a note lies on one timeline, in seconds. For a moment `end` equals `start`. A still has no times. */
export interface NotePlace {
  start: number | null;
  end: number | null;
  /** None of its material plays here. `near` is where it would be. */
  cut?: true;
  near?: number;
  /** The pieces of a range that other material has come between. */
  parts?: Span[];
}

export interface Answer {
  /** The edit that resolves the note, and the one to compare it with: what the person last saw. */
  edit: string;
  before: string;
  why?: string;
  actor?: string;
}

/** A person's remark, as it stands on one ref. */
export interface Note extends NotePlace {
  id: string;
  text: string;
  /** A purge of its material has taken its text. */
  erased?: true;
  status: NoteStatus;
  actor?: string;
  /** Where it was written. */
  branch: string;
  createdAt: string;
  answer?: Answer;
  /** An answer that is not in force on this ref, which is why the note is open here. */
  answerElsewhere?: Answer;
  /** What was said each time that it was reopened, oldest first. */
  replies?: { text: string; actor?: string; createdAt: string }[];
}

/** A note as its records leave it, whatever the ref. */
export interface NoteState {
  first: NoteRecord;
  latest: NoteRecord;
  pin: NotePin;
  status: NoteStatus;
  /** The edit that the person last saw. */
  seen: string;
  answer?: Answer & NoteAnswer & { branch: string };
  replies: NonNullable<Note['replies']>;
}

function followUp(state: NoteState, latest: NoteRecord): NoteState {
  const { type, parent, branch, params, effect, why, actor, createdAt } = latest;
  if (type === 'resolveNote') {
    const given = { edit: parent as string, before: state.seen, why: why?.reason, actor, branch: branch as string };
    return { ...state, latest, status: 'resolved', answer: { ...given, ...(effect.answer as NoteAnswer) } };
  }
  if (type === 'acceptNote') return { ...state, latest, status: 'accepted', answer: effect.answer && state.answer };
  const replies = params.text ? [...state.replies, { text: String(params.text), actor, createdAt }] : state.replies;
  return { ...state, latest, status: 'open', seen: parent as string, answer: undefined, replies };
}

/** Folds the records about notes, oldest first, into the state of each note. */
export function noteStates(records: readonly NoteRecord[]): Map<string, NoteState> {
  const states = new Map<string, NoteState>();
  for (const record of records) {
    const { pin, note: id = record.id } = record.effect;
    const [state, seen] = [states.get(id), record.parent as string];
    if (state) states.set(id, followUp(state, record));
    else if (pin) states.set(id, { first: record, latest: record, pin, status: 'open', seen, replies: [] });
  }
  return states;
}

/** A note for its readers, given its status and its place on one ref. */
export function noteFrom({ first, answer, replies }: NoteState, status: NoteStatus, place: NotePlace): Note {
  const { id, params, actor, branch, createdAt } = first;
  const given = answer && { edit: answer.edit, before: answer.before, why: answer.why, actor: answer.actor };
  return {
    id,
    text: String(params.text),
    ...(params.text === '' && { erased: true }),
    ...place,
    status,
    actor,
    branch: branch as string,
    createdAt,
    ...(given && (status === 'open' ? { answerElsewhere: given } : { answer: given })),
    ...(replies.length > 0 && { replies }),
  };
}
