import {
  CutlogError,
  formatTime,
  invalid,
  isSame,
  markedClips,
  type NoteRecord,
  type NoteState,
  type NoteType,
  quote,
  readMarked,
  secondsOf,
  storedParams,
  type Time,
  withoutSecrets,
} from '#core';
import { currentHalt } from '../gate/current-policy.js';
import { askBeforeHook } from '../gate/oversight.js';
import type { CallContext, ProjectState } from '../project/context.js';
import { allNotes, answersAt, isSamePiece, pieceOf } from '../project/notes.js';
import { append, digestOf, newId, storedKey, withAuthorship } from '../project/records.js';
import type { Written } from '../types/results.js';
import { existingBranch } from './branch.js';
import { answerNamed } from './note-answer.js';
import { missedWrites, refuseIfMissed, writeWithKey } from './retry.js';

type Content = Pick<NoteRecord, 'branch' | 'parent' | 'effect'>;

const firstLine = (text: string) => text.replace(/\s+/g, ' ').replace(/^(.{100}).+/u, '$1…');

/** Appends one record about a note. `draft` runs under the lock, and gives an earlier record if that says the same. */
async function write(
  context: CallContext,
  type: NoteType,
  given: { text?: string; id?: string },
  draft: (text: string) => Content | NoteRecord,
): Promise<Written<NoteRecord>> {
  const { store } = context.project;
  const { key } = context.options;
  const text = given.text ? withoutSecrets(given.text) : undefined;
  const params = storedParams({ ...given, text });
  const request = digestOf([type, context.branch, params]);
  await askBeforeHook(context, type, params, given.id ?? context.branch);
  return store.writing(() => {
    const earlier = writeWithKey(context, { branch: null, root: '' }, request);
    if (earlier !== undefined) return { ...store.log.get<NoteRecord>(earlier), replayed: true };
    refuseIfMissed(context, missedWrites(context));
    const content = draft(firstLine(text ?? ''));
    if ('id' in content) return { ...content, replayed: true };
    const id = newId();
    const record = { id, kind: 'note', type, version: 1, params, request, ...content } as const;
    return append<NoteRecord>(context, withAuthorship(record, id, { ...context.options, key: key && storedKey(key) }));
  });
}

function noteNamed({ store, refs }: ProjectState, id: string): NoteState {
  const state = allNotes(store).get(refs.withId(id)?.id ?? '');
  if (state) return state;
  throw new CutlogError('UNKNOWN_REF', `${quote(id)} is not the id of a note`, {
    hint: '`notes` lists them',
    details: { ref: id },
  });
}

const followUp = ({ first }: NoteState, summary: string) => ({ summary, note: first.id, about: first.effect.about });

export function writeNote(params: { text: string; at?: Time; end?: Time; asOf?: string }, context: CallContext) {
  const { project, branch } = context;
  const { store, refs } = project;
  return write(context, 'note', params, (text) => {
    const { head } = existingBranch(context);
    const edit = params.asOf === undefined ? head : refs.edit(params.asOf, head);
    const timeline = store.timelines.at(edit);
    const marked = readMarked(timeline, params);
    const times = [marked.at, marked.end].flatMap((tick) =>
      tick === undefined ? [] : formatTime(secondsOf(tick, timeline.rate), 3),
    );
    const piece = pieceOf(store, edit);
    const about = [...new Set(markedClips(timeline, marked).map(({ clip }) => clip.media.sha256))];
    const summary = `noted${times.length > 0 ? ` at ${times.join('..')}` : ''}: ${text}`;
    // A branch may have shown another piece before its latest import.
    const parent = isSamePiece(piece, pieceOf(store, head)) ? head : edit;
    return { branch, parent, effect: { summary, pin: { edit, ...marked, piece }, about } };
  });
}

export function writeResolution(params: { id: string; edit?: string }, context: CallContext) {
  const { project, options } = context;
  const { store } = project;
  return write(context, 'resolveNote', params, () => {
    const state = noteNamed(project, params.id);
    const { first, latest, status, pin } = state;
    const { edit, branch, answer } = answerNamed(project, params.edit ?? (first.branch as string), state);
    const isRepeat = status === 'resolved' && latest.parent === edit && isSame(latest.effect.answer, answer);
    if (isRepeat && latest.why?.reason === options.why?.reason) return latest;
    const halt = currentHalt(store);
    if (halt) throw halt;
    if (!isSamePiece(pin.piece, pieceOf(store, edit)))
      throw invalid('resolveNote.edit', 'an edit of the piece that the note is on', params.edit ?? edit);
    if (status === 'accepted' && (!state.answer || answersAt(store, edit)(state.answer))) {
      throw new CutlogError('CONFLICT', `Note ${first.id} has been accepted, and needs no answer`, {
        hint: '`notes` lists those that are open',
        details: { note: first.id },
      });
    }
    return { branch, parent: edit, effect: { ...followUp(state, `resolved note ${first.id} with ${edit}`), answer } };
  });
}

export function writeAcceptance(params: { id: string; ref?: string }, context: CallContext) {
  const { project } = context;
  return write(context, 'acceptNote', params, () => {
    const state = noteNamed(project, params.id);
    const { first, latest, status, answer } = state;
    const branch = answer?.branch ?? (first.branch as string);
    const parent = project.refs.edit(params.ref ?? branch);
    // To accept a version that lacks the answer is to want none.
    const holds = answer !== undefined && answersAt(project.store, parent)(answer);
    if (status === 'accepted' && (holds || !answer)) return latest;
    const accepted = holds && { answer: { added: answer.added, removed: answer.removed } };
    return { branch, parent, effect: { ...followUp(state, `accepted note ${first.id}`), ...accepted } };
  });
}

export function writeReopening(params: { id: string; text?: string }, context: CallContext) {
  const { project } = context;
  return write(context, 'reopenNote', params, (text) => {
    const state = noteNamed(project, params.id);
    const { first, latest, status, answer } = state;
    if (status === 'open' && !text) return latest;
    const branch = answer?.branch ?? (first.branch as string);
    const summary = `reopened note ${first.id}${text && `: ${text}`}`;
    return { branch, parent: project.refs.edit(branch), effect: followUp(state, summary) };
  });
}
