import { type ActionRecord, CutlogError, type JsonObject, type Status, scrubbed, withoutSecrets } from '#core';
import type { ActionState } from '#store';
import { askBeforeHook } from '../gate/oversight.js';
import type { CallContext } from '../project/context.js';
import { append } from '../project/records.js';
import type { Written } from '../types/results.js';
import { fileNameOf } from './purge-scope.js';
import { actionNamed, actionRecord, loggedAction, retryResult } from './records.js';
import { settleInterrupted } from './recovery.js';

export async function recordDecision(
  context: CallContext,
  type: string,
  params: { id: string; by?: string; reason?: string },
  status: Status,
  refuse: (state: ActionState) => CutlogError | undefined,
): Promise<Written<ActionRecord>> {
  const { project, options } = context;
  const { store } = project;
  await settleInterrupted(context);
  await askBeforeHook(context, type, params, actionNamed(project, params.id).target);
  return store.writing(() => {
    const state = actionNamed(project, params.id);
    if (state.status === status && store.log.get(state.latest).type === type) return retryResult(store, state);
    const error = refuse(state);
    if (error) throw error;
    const who = params.by ?? options.actor;
    const what =
      state.type === 'purge' ? `purge of ${fileNameOf(store, state.target)}` : `${state.type} to ${state.target}`;
    const summary = `${who ?? 'a person'} ${type === 'settle' ? `found ${status}` : status} the ${what}${params.reason ? `: ${withoutSecrets(params.reason)}` : ''}`;
    return append<ActionRecord>(
      context,
      actionRecord(
        { ...loggedAction(store, state), type, params: scrubbed(params) as JsonObject },
        { status, summary, by: who },
        options,
      ),
    );
  });
}

export function unlessUndecided(state: ActionState): CutlogError | undefined {
  const { id, type, status } = state;
  if (['pending', 'approved', 'denied'].includes(status)) return undefined;
  return new CutlogError('APPROVAL_SPENT', `${type} ${id} has had its one run, and is ${status}`, {
    hint:
      status === 'unknown' ? 'Find out what happened and call `settle`' : 'A new request gets an approval of its own',
    details: { id, status },
  });
}
