import {
  CutlogError,
  formatTime,
  invalid,
  isSame,
  isWordsAlone,
  markedClips,
  type NoteRecord,
  type NoteState,
  type NoteType,
  noteOnRef,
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
    const earlier = writeWithKey(context, { branch: context.branch, root: '' }, request);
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
    const about = [...new Set(markedClips(timeline, marked).map(({ media }) => media.sha256))];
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
    const { first, latest, pin } = state;
    const { edit, branch, answer } = answerNamed(project, params.edit ?? (first.branch as string), state);
    const isRepeat = latest.type === 'resolveNote' && latest.parent === edit && isSame(latest.effect.answer, answer);
    if (isRepeat && latest.why?.reason === options.why?.reason) return latest;
    const halt = currentHalt(store);
    if (halt) throw halt;
    if (!isSamePiece(pin.piece, pieceOf(store, edit)))
      throw invalid('resolveNote.edit', 'an edit of the piece that the note is on', params.edit ?? edit);
    if (noteOnRef(state, answersAt(store, edit)).status === 'accepted') {
      throw new CutlogError('CONFLICT', `Note ${first.id} has been accepted, and needs no answer`, {
        hint: '`notes` lists those that are open',
        details: { note: first.id },
      });
    }
    const summary = `resolved note ${first.id} with ${isWordsAlone(answer) ? 'no edit' : edit}`;
    return { branch, parent: edit, effect: { ...followUp(state, summary), answer } };
  });
}

/** Where the note was last answered, or else written. */
const branchOf = ({ first, answers }: NoteState) => answers.at(-1)?.branch ?? (first.branch as string);

export function writeAcceptance(params: { id: string; ref?: string }, context: CallContext) {
  const { store, refs } = context.project;
  return write(context, 'acceptNote', params, () => {
    const state = noteNamed(context.project, params.id);
    const parent = refs.edit(params.ref ?? branchOf(state));
    // To accept a version that has no answer is to want none.
    const { status, answer } = noteOnRef(state, answersAt(store, parent));
    if (status === 'accepted' && state.latest.type === 'acceptNote') return state.latest;
    const effect = { ...followUp(state, `accepted note ${state.first.id}`), ...(answer && { answer: answer.change }) };
    return { branch: answer?.branch ?? branchOf(state), parent, effect };
  });
}

export function writeReopening(params: { id: string; text?: string }, context: CallContext) {
  const { project } = context;
  return write(context, 'reopenNote', params, (text) => {
    const state = noteNamed(project, params.id);
    const [{ first, latest }, branch] = [state, branchOf(state)];
    if (!text && (latest === first || latest.type === 'reopenNote')) return latest;
    const summary = `reopened note ${first.id}${text && `: ${text}`}`;
    return { branch, parent: project.refs.edit(branch), effect: followUp(state, summary) };
  });
}
