import type { ActionEffect, ActionRecord, Status, Unsealed } from '#core';
import type { Store } from '#store';
import type { CallOptions } from '../options.js';
import { newId, sign } from '../write/draft.js';

export type ActionDraft = Pick<ActionRecord, 'type' | 'branch' | 'parent' | 'params' | 'effect'>;

interface NextStep extends Partial<ActionEffect> {
  status: Status;
  summary: string;
}

/** The record of one step of an action. Each repeats the action's facts, so that it can be read alone. */
export function stepOf(
  { type, branch, parent, params, effect }: ActionDraft,
  step: NextStep,
  options: CallOptions,
  { id = newId(), write = id }: { id?: string; write?: string } = {},
): Unsealed {
  const draft = { id, kind: 'action' as const, type, version: 1, branch, parent, params };
  return sign({ ...draft, effect: { ...effect, ...step } }, write, options);
}

export function logStep(store: Store, step: Unsealed): ActionRecord {
  return store.append([step])[0] as ActionRecord;
}
