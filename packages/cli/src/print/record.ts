import { type ActionRecord, type Applied, isObject, type LogRecord, plural, type Written } from '#sdk';
import { paint } from '../terminal.js';
import { genericLines } from './generic.js';
import { atMost, bytesText, factsText, indent, table } from './layout.js';

export function isRecord(value: unknown): value is Written<LogRecord> {
  return isObject(value) && typeof value.id === 'string' && typeof value.kind === 'string' && isObject(value.effect);
}

export function reasonOf({ actor, why }: LogRecord): string {
  return paint.dim([actor && `by ${actor}`, why?.reason && `“${why.reason}”`].filter(Boolean).join(' '));
}

export const briefRow = ({ id, type, effect }: LogRecord) => [paint.yellow(id), type, effect.summary];

function originText({ dryRun, replayed, current }: Pick<Applied, 'dryRun' | 'current'> & { replayed?: boolean }) {
  if (replayed) return paint.dim(current === false ? '(written before, and no longer in force)' : '(written before)');
  return dryRun ? paint.dim('(nothing was written)') : '';
}

/** What a file is, what making it took, and why it was not all copied. */
export function workLines(file: string, stats: NonNullable<ActionRecord['effect']['stats']>): string[] {
  const { framesEncoded, framesCopied, framesReused, reasons = [] } = stats;
  return [
    `${file}; frames: ${framesEncoded} encoded, ${framesCopied} copied, ${framesReused} reused`,
    ...reasons.map(({ reason, frames, hint }) => `${plural(frames, 'frame')} not copied (${reason}): ${hint}`),
  ].map((line) => paint.dim(line));
}

function followUpLines(record: Written<LogRecord>): string[] {
  if (record.kind === 'pointer') {
    const copies = Object.entries(record.effect.copies ?? {}).map(([old, copy]) => paint.dim(`${old} is now ${copy}`));
    const standing = record.effect.standing.map(
      (id) => `action ${id} still stands; if it can be taken back: cutlog compensate ${id}`,
    );
    const waiting = (record.effect.waiting ?? []).map(
      ({ id, status }) => `action ${id} is ${status} and can still run; to stop it: cutlog deny ${id}`,
    );
    return [
      ...(record.dryRun || ['pick', 'merge'].includes(record.type) ? [] : atMost(10, copies)),
      ...standing,
      ...waiting,
    ];
  }
  if (record.kind === 'action' && !record.dryRun) {
    const { status, action } = record.effect;
    if (status === 'pending') return [`to approve it: cutlog approve ${action}`, 'then run the same command again'];
    if (status === 'unknown') return [`find out what happened, then: cutlog settle ${action} done|failed`];
  }
  if (record.kind !== 'action' || record.replayed || record.effect.status !== 'done') return [];
  const { bytes, stats } = record.effect;
  return bytes === undefined || !stats ? [] : workLines(bytesText(bytes), stats);
}

/** The id comes first, so that a script can take it with `cut` or `read`. */
export function writtenLines(record: Written<LogRecord>): string[] {
  const { id, branch, type, effect, dryRun } = record;
  const row = [
    paint.yellow(dryRun ? 'dry-run' : id),
    paint.cyan(branch ?? ''),
    type,
    effect.summary,
    originText(record),
  ];
  return [...table([row]), ...indent(followUpLines(record))];
}

export function appliedLines(applied: Applied): string[] {
  const { head, records, effect, dryRun } = applied;
  const row = [
    paint.yellow(dryRun ? 'dry-run' : head),
    plural(records.length, 'edit'),
    effect.summary,
    originText(applied),
  ];
  const steps = records.map((record) => briefRow(record).slice(dryRun ? 1 : 0));
  return [...table([row]), ...indent(atMost(20, table(steps)))];
}

export function recordLines(record: LogRecord): string[] {
  const { createdAt, parent, replaces, actor, run, key, why, params, effect } = record;
  const outcome = 'after' in effect ? { shows: factsText(effect.after) } : { ...effect, summary: undefined };
  const warnings = record.kind === 'edit' && record.effect.warnings.length > 0 ? record.effect.warnings : undefined;
  const details = { createdAt, parent, replaces, actor, run, key, why, params, ...outcome, warnings };
  return [...writtenLines(record).slice(0, 1), ...indent(genericLines(details))];
}
