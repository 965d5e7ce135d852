import { formatTime, type Note, type Project, plural } from '#sdk';
import { paint } from '../terminal.js';
import { factsText, spanText, table } from './layout.js';

const STATUSES = { open: paint.red('open'), resolved: paint.yellow('resolved'), accepted: paint.green('accepted') };

const by = (actor?: string) => (actor ? ` by ${actor}` : '');

function placeText({ start, end, cut, near = 0 }: Note): string {
  if (cut) return `cut, near ${formatTime(near)}`;
  if (start === null || end === null) return '';
  return start === end ? formatTime(start) : spanText(start, end);
}

function detailsOf({ parts, replies = [], answer, answerElsewhere }: Note): string[] {
  return [
    parts && `in parts: ${parts.map(({ start, end }) => spanText(start, end)).join(' ')}`,
    ...replies.map(({ actor, text }) => `reopened${by(actor)}: “${text}”`),
    answer && `answered${by(answer.actor)} with ${answer.edit}${answer.why ? `: “${answer.why}”` : ''}`,
    answerElsewhere && `its answer, ${answerElsewhere.edit}, is not in force here`,
  ].flatMap((line) => line ?? []);
}

export function noteLines(notes: Note[]): string[] {
  if (notes.length === 0) return ['No notes.'];
  return table(
    notes.flatMap((note) => {
      const { id, status, text, actor, erased } = note;
      const said = erased ? paint.dim('(its text was purged)') : `“${text}”`;
      return [
        [paint.yellow(id), STATUSES[status], placeText(note), said + paint.dim(by(actor))],
        ...detailsOf(note).map((line) => ['', '', '', paint.dim(line)]),
      ];
    }),
  );
}

export function statusLines(status: Awaited<ReturnType<Project['status']>>, { ref }: { ref?: unknown }): string[] {
  const { head, facts, notes, pending, halt } = status;
  return [
    ...table([[paint.cyan(String(ref)), paint.yellow(head), factsText(facts)]]),
    notes.open > 0 ? `${plural(notes.open, 'open note')}: cutlog notes ${ref} --status open` : 'No open notes',
    notes.resolved > 0 && `${plural(notes.resolved, 'resolved note')} for a person to accept or reopen`,
    pending.length > 0 && `${plural(pending.length, 'action')} waiting for approval: ${pending.join(', ')}`,
    halt && paint.red(halt),
  ].flatMap((line) => line || []);
}
