import { rm } from 'node:fs/promises';
import type { ActionRecord } from '#core';
import type { Store } from '#store';
import type { Session } from '../session.js';
import { logStep, stepOf } from './journal.js';
import { occupantOf, temporaryFor } from './target.js';

/** Logs how the exports to a target ended whose process died. The caller holds the target's lock, so none is alive. */
export async function settleTarget(store: Store, target: string): Promise<void> {
  for (const { id, status, latest } of store.views.actions({ target })) {
    if (status !== 'started') continue;
    const started = store.log.get<ActionRecord>(latest);
    await rm(temporaryFor(target, id), { force: true });
    const arrived = (await occupantOf(target).catch(() => null))?.sha256 === started.effect.sha256;
    const outcome = arrived
      ? { status: 'done' as const, summary: `wrote ${target}` }
      : { status: 'failed' as const, summary: `was interrupted before it wrote ${target}` };
    logStep(store, stepOf(started, outcome, started, { id }));
  }
}

/** A project that cannot be written, or is damaged, must still open; its next export tries again. */
export async function settleInterrupted({ store }: Session): Promise<void> {
  try {
    for (const { target } of store.views.actions({ status: 'started' })) {
      await store.locks.ifFree(target, () => settleTarget(store, target));
    }
  } catch {}
}
