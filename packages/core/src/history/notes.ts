import { isSame } from '../json.js';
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

interface GivenAnswer extends Answer {
  change: NoteAnswer;
  branch: string;
  isAccepted?: true;
}

/** A note as its records leave it, whatever the ref. */
export interface NoteState {
  first: NoteRecord;
  latest: NoteRecord;
  pin: NotePin;
  /** The edit that the person last saw. */
  seen: string;
  /** Those given since, oldest first. Each version of the piece may have its own. */
  answers: GivenAnswer[];
  /** It was accepted with no answer, so it is closed on every ref. */
  needsNoAnswer?: boolean;
  replies: NonNullable<Note['replies']>;
}

export const isWordsAlone = ({ added, removed }: NoteAnswer) => added.length + removed.length === 0;

function followUp(earlier: NoteState, latest: NoteRecord): NoteState {
  const { type, params, effect, why, actor, createdAt } = latest;
  const [state, edit, branch] = [{ ...earlier, latest }, latest.parent as string, latest.branch as string];
  if (type === 'resolveNote') {
    const stays = (old: GivenAnswer) => old.isAccepted || (old.branch !== branch && !isWordsAlone(old.change));
    const given = { edit, before: state.seen, why: why?.reason, actor, change: effect.answer as NoteAnswer, branch };
    return { ...state, answers: [...state.answers.filter(stays), given] };
  }
  if (type === 'acceptNote') {
    if (!effect.answer) return { ...state, answers: [], needsNoAnswer: true };
    const accept = (old: GivenAnswer): GivenAnswer =>
      isSame(old.change, effect.answer) ? { ...old, isAccepted: true } : old;
    return { ...state, answers: state.answers.map(accept) };
  }
  const replies = params.text ? [...state.replies, { text: String(params.text), actor, createdAt }] : state.replies;
  return { ...state, seen: edit, answers: [], needsNoAnswer: false, replies };
}

/** Folds the records about notes, oldest first, into the state of each note. */
export function noteStates(records: readonly NoteRecord[]): Map<string, NoteState> {
  const states = new Map<string, NoteState>();
  for (const record of records) {
    const { pin, note: id = record.id } = record.effect;
    const [state, seen] = [states.get(id), record.parent as string];
    if (state) states.set(id, followUp(state, record));
    else if (pin) states.set(id, { first: record, latest: record, pin, seen, answers: [], replies: [] });
  }
  return states;
}

/** A note on one ref, with the answer that counts there. */
export interface NoteOnRef {
  state: NoteState;
  status: NoteStatus;
  answer?: GivenAnswer;
}

/** `holds` tells whether an answer's change is in force on the ref. Without one that is, the note is open there. */
export function noteOnRef(state: NoteState, holds: (change: NoteAnswer) => boolean): NoteOnRef {
  const holding = state.answers.filter(({ change }) => holds(change));
  const answer = holding.findLast(({ isAccepted }) => isAccepted) ?? holding.at(-1);
  if (state.needsNoAnswer || answer?.isAccepted) return { state, status: 'accepted', answer };
  return { state, status: answer ? 'resolved' : 'open', answer };
}

/** A note for its readers. */
export function noteFrom({ state: { first, answers, replies }, status, answer }: NoteOnRef, place: NotePlace): Note {
  const { id, params, actor, branch, createdAt } = first;
  const shown = answer ?? answers.at(-1);
  const given = shown && { edit: shown.edit, before: shown.before, why: shown.why, actor: shown.actor };
  return {
    id,
    text: String(params.text),
    ...(params.text === '' && { erased: true }),
    ...place,
    status,
    actor,
    branch: branch as string,
    createdAt,
    ...(given && (answer ? { answer: given } : { answerElsewhere: given })),
    ...(replies.length > 0 && { replies }),
  };
}
