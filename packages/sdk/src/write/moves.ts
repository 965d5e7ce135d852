import { type BranchState, CutlogError, compare, type JsonObject, type PointerRecord, quote } from '#core';
import type { CallContext } from '../project/context.js';
import { type Draft, digestOf, newId } from '../project/records.js';
import type { Written } from '../types/results.js';
import { existingBranch, rootOf } from './branch.js';
import { commit, lastOf } from './pipeline.js';

export interface Move {
  type: string;
  params: JsonObject;
  branch: string | null;
  from: string | null;
  to: string;
  undoes?: string;
  /** By default, the summary of the difference between `from` and `to`. */
  summary?: string;
  /** Given where `to` is not in the log yet. */
  abandoned?: string[];
}

/** The record of a move. It reads the log alone, never the media. */
export function draftMove({ project: { store } }: CallContext, move: Move): Extract<Draft, { kind: 'pointer' }> {
  const { type, params, branch, from, to, undoes, summary } = move;
  const change = compare(store.timelines.at(from ?? to), store.timelines.at(to));
  const abandoned = move.abandoned ?? (from === null || branch === null ? [] : store.views.divergence(from, to).onlyA);
  const actions = abandoned.flatMap((subject) => store.views.actions({ subject }));
  const waiting = actions.flatMap(({ id, status }) =>
    status === 'pending' || status === 'approved' ? { id, status } : [],
  );
  const standing = actions
    .filter(({ status }) => status === 'done' || status === 'started' || status === 'unknown')
    .map(({ id }) => id);
  const effect = {
    ...change,
    summary: summary ?? change.summary,
    from,
    to,
    undoes,
    abandoned,
    standing,
    ...(waiting.length > 0 && { waiting }),
  };
  return { id: newId(), kind: 'pointer', type, version: 1, branch, parent: from, params, effect };
}

/** Moves the call's branch to the edit that `destination` picks. */
export async function moveBranch(
  context: CallContext,
  { type, params }: Pick<Move, 'type' | 'params'>,
  destination: (state: BranchState) => Pick<Move, 'to' | 'undoes'>,
): Promise<Written<PointerRecord>> {
  const { branch } = context;
  const outcome = await commit<PointerRecord>(context, {
    name: branch,
    branch,
    steps: [{ type, params }],
    digest: digestOf([type, params]),
    root: () => rootOf(context, branch),
    draft() {
      const state = existingBranch(context);
      return [draftMove(context, { type, params, branch, from: state.head, ...destination(state) })];
    },
  });
  return lastOf(outcome);
}

/** Goes back to just before the write on top of one of the branch's two stacks. */
export function undoTarget(stack: 'undo' | 'redo', state: BranchState, { project: { store }, options }: CallContext) {
  const top = state[stack];
  const before = top === null ? undefined : store.views.stateBefore(top);
  if (top === null || !before) {
    throw new CutlogError('NOTHING_TO_UNDO', `There is nothing to ${stack} on ${quote(state.branch)}`, {
      hint: '`revertTo` goes to any record; `log` lists them',
    });
  }
  const { id, type, actor, effect } = store.log.get(top);
  if (actor !== options.actor && options.expectLast === undefined) {
    const whose = `${type} ${id} by ${actor === undefined ? 'another actor' : quote(actor)}`;
    throw new CutlogError('BRANCH_MOVED', `${stack} would take back ${whose}, which needs expectLast`, {
      hint: `If that is what you mean, call again with expectLast ${state.last}`,
      details: { last: state.last, missed: [{ id, type, actor, summary: effect.summary }] },
    });
  }
  return { to: before.head, undoes: top };
}
