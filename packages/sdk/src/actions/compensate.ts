import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { type ActionEffect, type ActionRecord, CutlogError, quote } from '#core';
import { type ActionState, explain, type Store, syncFolder } from '#store';
import type { Written } from '../api/results.js';
import { type CallContext, defineCall } from '../calls/define.js';
import type { Session } from '../session.js';
import { unwritten } from '../write/draft.js';
import { logStep, stepOf } from './journal.js';
import { settleTarget } from './recovery.js';
import { occupantOf, place } from './target.js';

/** An action by its own id, or that of any of its records. */
export function actionNamed({ store, refs }: Session, id: string): ActionState {
  const record = store.views.action(id) ? undefined : refs.record(id);
  const action = store.views.action(record?.kind === 'action' ? record.effect.action : id);
  if (action) return action;
  throw new CutlogError('INVALID_PARAMS', `${quote(id)} is a record of type ${record?.type}, not an action`, {
    hint: '`actions` lists the actions; an edit is taken back with `undo` or `revertTo`',
    details: { field: 'id' },
  });
}

function drift({ target, sha256 }: ActionEffect, how: string, found: string | null): CutlogError {
  return new CutlogError('DRIFT', `${quote(target)} ${how}`, {
    hint: 'Nothing was changed. Compensate later exports to it first, or ask a person which file should stay',
    details: { target, expected: sha256, found },
  });
}

/** What is still to be done to put the target back, once it is known that it can be. */
async function restoration({ kept }: Store, effect: ActionEffect): Promise<() => Promise<void>> {
  const { action, target, sha256, displaced } = effect;
  const found = (await occupantOf(target))?.sha256 ?? null;
  // As after a crash between putting it back and saying so.
  if (found === (displaced?.sha256 ?? null)) return async () => {};
  if (found !== sha256) throw drift(effect, `has been ${found ? 'changed' : 'removed'} since the export`, found);
  if (!displaced) return () => rm(target).then(() => syncFolder(dirname(target)));
  const condition = await kept.examine(displaced.sha256);
  if (condition !== 'whole') throw drift(effect, `cannot be put back: the kept copy is ${condition}`, found);
  return () => place(kept.path(displaced.sha256), target, { action, replaceWithMode: displaced.mode });
}

async function putBack({ session, options }: CallContext, id: string): Promise<Written<ActionRecord>> {
  const { store } = session;
  const record = store.log.get<ActionRecord>(actionNamed(session, id).latest);
  const { status, target, displaced } = record.effect;
  if (status === 'compensated') return { ...record, replayed: true, current: true };
  if (status !== 'done') {
    throw new CutlogError('INVALID_PARAMS', `Only an action that is done can be compensated, and ${id} is ${status}`, {
      hint: '`actions` gives the status of each',
    });
  }
  const restore = await restoration(store, record.effect);
  const summary = displaced ? `put back the earlier ${target}` : `removed ${target}`;
  const step = stepOf({ ...record, type: 'compensate', params: { id } }, { status: 'compensated', summary }, options);
  if (options.dryRun) return unwritten<ActionRecord>(step);
  await restore().catch((error) => {
    throw explain(error, `put back ${quote(target)}`);
  });
  return logStep(store, step);
}

export const compensate = defineCall({
  name: 'compensate',
  description: 'Take an export back: restore the file that it replaced, or remove the one that it made.',
  group: 'Actions',
  scope: 'project',
  writes: true,
  params: z.object({ id: z.string().min(1).describe('The action') }),
  positional: ['id'],
  example: { id: '47b3' },
  run(params, context) {
    const { store } = context.session;
    const { id, target } = actionNamed(context.session, params.id);
    if (context.options.dryRun) return putBack(context, id);
    const work = () => settleTarget(store, target).then(() => putBack(context, id));
    return store.locks.holding(target, work, context.options.signal);
  },
});

export const actions = defineCall({
  name: 'actions',
  description: 'List what has touched the world outside, and how far each has come. No revert changes this list.',
  group: 'Actions',
  scope: 'project',
  params: z.object({}),
  run: (_, { session }) => session.store.views.actions().map(({ subject, latest, ...action }) => action),
});
