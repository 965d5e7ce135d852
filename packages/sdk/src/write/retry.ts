import { CutlogError, type LogRecord, plural, quote } from '#core';
import type { CallContext } from '../project/context.js';
import { storedKey } from '../project/records.js';
import type { Write } from './request.js';

const MAX_MISSED = 50;

/** The earlier write that has the call's key. Throws if that was another request. */
export function writeWithKey(
  { project: { store }, options: { key, actor } }: CallContext,
  within: { branch: string | null; root: string },
  digest: string,
): string | undefined {
  if (key === undefined) return undefined;
  const [scope, stored] = [{ actor, ...within }, storedKey(key)];
  // Format 1 holds keys as they were given.
  const first = store.views.writeWithKey(scope, stored) ?? store.views.writeWithKey(scope, key);
  if (first === undefined) return undefined;
  const { request, type, params } = store.log.get(first);
  if (request === digest) return first;
  throw new CutlogError(
    'KEY_CONFLICT',
    `The key ${quote(stored)} was used for another request: ${type} ${quote(params)}`,
    {
      hint: 'Use a new key for a new request, or repeat the first one exactly',
      details: { key: stored, record: first },
    },
  );
}

/** The writes that the caller has not seen, oldest first. */
export function missedWrites({ project, branch, options: { expectLast } }: CallContext): LogRecord[] {
  if (expectLast === undefined) return [];
  const { views, log } = project.store;
  const known = project.refs.withId(expectLast);
  const state = known && views.stateAfter(known.write);
  // A call that moves no branch of its own, such as a fork, depends on the branch of the write that it names.
  if (state && (branch === '' || state.branch === branch)) {
    return views.writesAfter(state.last, MAX_MISSED).map((id) => log.get(id));
  }
  const last = views.branch(branch)?.last ?? null;
  const first = views.firstWrite(branch);
  const all = first === undefined ? [] : [first, ...views.writesAfter(first, MAX_MISSED)];
  const on = branch === '' ? 'a branch' : quote(branch);
  throw new CutlogError('BRANCH_MOVED', `expectLast must be a write on ${on}, received ${quote(expectLast)}`, {
    hint: last ? `The last write there is ${last}` : '`branches` gives the last write of each branch',
    details: { expected: expectLast, last, missed: all.map((id) => summaryOf(log.get(id))) },
  });
}

export function summaryOf({ id, type, actor, why, effect }: LogRecord) {
  return { id, type, summary: effect.summary, ...(actor && { actor }), ...(why?.reason && { reason: why.reason }) };
}

export function refuseIfMissed({ project, options }: CallContext, missed: readonly LogRecord[]): void {
  const [first] = missed;
  if (!first) return;
  const last = project.store.views.branch(first.branch ?? '')?.last;
  const what = `${first.type}${first.actor ? ` by ${first.actor}` : ''}`;
  const since = missed.length === 1 ? what : `${plural(missed.length, 'write')}, first ${what}`;
  throw new CutlogError('BRANCH_MOVED', `${quote(first.branch)} has moved since ${options.expectLast}: ${since}`, {
    hint: `Look at what changed. If the request still makes sense, call again with expectLast ${last}`,
    details: { expected: options.expectLast, last, missed: missed.map(summaryOf) },
  });
}

/** The id of an earlier write that is this same request. Throws if the request may not go ahead. */
export function earlierWrite(context: CallContext, write: Write): string | undefined {
  const root = context.options.key === undefined ? undefined : write.root();
  const keyed = root === undefined ? undefined : writeWithKey(context, { branch: write.branch, root }, write.digest);
  if (keyed !== undefined) return keyed;
  const missed = missedWrites(context);
  const repeated = missed[0]?.request === write.digest ? missed[0].id : write.alreadyDone?.();
  if (repeated === undefined) refuseIfMissed(context, missed);
  return repeated;
}

/** Whether what a write did still holds on its branch or label. */
export function isCurrent({ project: { store } }: CallContext, record: LogRecord, name: string): boolean {
  const { head, kind } = store.views.name(name) ?? {};
  if (head === undefined) return false;
  if (record.kind !== 'pointer') return store.views.isInForce(record.id, head);
  const { to, abandoned } = record.effect;
  if (kind === 'label') return head === to;
  return store.views.isInForce(to, head) && !(abandoned[0] !== undefined && store.views.isInForce(abandoned[0], head));
}
