import { canonical, type LogRecord, throwIfAborted } from '#core';
import { hashText } from '#store';
import type { Replay } from '../api/results.js';
import type { CallContext } from '../calls/define.js';
import { type Draft, sign, unwritten } from './draft.js';
import { earlierWrite, isCurrent, missedWrites, refuseIfMissed } from './replay.js';

/** One request to move a branch or a label. */
export interface Write {
  name: string;
  /** Null for a label. */
  branch: string | null;
  /** Equal for two requests that are the same. */
  digest: string;
  /** The import that its key is scoped to, or undefined if it starts another. */
  root(): string | undefined;
  /** An earlier write that it would only repeat, whatever its key. */
  alreadyDone?(): string | undefined;
  /** Works out its records, outside the lock. It runs again if another writer gets in first. */
  draft(): Draft[] | Promise<Draft[]>;
  /** Puts in place what its records name. */
  prepare?(): Promise<void>;
}

export interface Outcome<Kind extends LogRecord> extends Replay {
  records: Kind[];
}

export function digestOf(request: unknown): string {
  return hashText(canonical(request)).slice(0, 32);
}

/** The way of every write: replay, expect, resolve, check again and commit. */
export async function commit<Kind extends LogRecord>(context: CallContext, write: Write): Promise<Outcome<Kind>> {
  const { session, options } = context;
  const { store } = session;
  const version = () => store.views.name(write.name)?.last;

  for (;;) {
    const [seen, earlier] = store.reading(() => [version(), earlierWrite(context, write)]);
    if (earlier !== undefined) {
      if (!options.dryRun) await write.prepare?.();
      const record = store.log.get<Kind>(earlier);
      // An import that is repeated alone may have come first in a batch.
      const ids = record.write === earlier ? store.views.recordIds({ write: earlier }) : [earlier];
      const records = ids.map((id) => store.log.get<Kind>(id));
      return { records, replayed: true, current: isCurrent(context, record, write.name) };
    }

    let drafts: Draft[];
    try {
      drafts = await write.draft();
    } catch (error) {
      // The refusal may be of a state that the request was never meant for.
      if (version() === seen) throw error;
      continue;
    }
    const last = drafts.at(-1) as Draft;
    const signed = drafts.map((draft) =>
      sign(draft === last ? { ...draft, request: write.digest } : draft, last.id, options),
    );
    if (options.dryRun) return { records: signed.map(unwritten<Kind>), dryRun: true };

    await write.prepare?.();
    throwIfAborted(options.signal);
    const records = store.writing(() => {
      if (version() !== seen) return undefined;
      refuseIfMissed(context, missedWrites(context));
      return store.append(signed);
    });
    if (records) return { records: records as Kind[] };
  }
}

/** The record that moved the branch, with what the caller should know of how it came. */
export function lastOf<Kind extends LogRecord>({ records, ...how }: Outcome<Kind>): Kind & Replay {
  return { ...(records.at(-1) as Kind), ...how };
}
