import { z } from 'zod';
import { CutlogError, isObject, plural, quote } from '#core';
import type { Store } from '#store';
import { type CallContext, defineCall } from '../calls/define.js';
import { digestOf } from '../write/draft.js';
import { replayOf } from './journal.js';
import { type ActionKind, wait } from './kind.js';
import { patiently, perform } from './perform.js';

/** Whether a source is gone on purpose. */
export function isPurged({ views, sources }: Store, sha256: string): boolean {
  const purges = views.actions({ target: sha256 }).filter(({ type }) => type === 'purge');
  return purges.some(({ status }) => status === 'done' || status === 'started') && !sources.has(sha256);
}

export function purged(sha256: string): CutlogError {
  return new CutlogError('UNREADABLE_MEDIA', `The source ${sha256} has been purged`, {
    hint: 'Its records remain, but nothing that needs it can be rendered unless the same file is imported again',
    details: { purged: sha256 },
  });
}

function purgeOnce(context: CallContext, sha256: string) {
  const { session } = context;
  const { store } = session;
  const readers = store.views.recordIds({ sha256 }).filter((id) => store.log.get(id).kind === 'edit');
  if (readers.length === 0) {
    throw new CutlogError('UNKNOWN_REF', `No edit has read a file with the hash ${quote(sha256)}`, {
      hint: "An edit's `effect.reads` gives the hashes of its files",
    });
  }
  return perform(context, {
    type: 'purge',
    tier: 'irreversible',
    params: { sha256 },
    target: sha256,
    subject: null,
    branch: null,
    intent: digestOf(['purge', sha256]),
    facts: { sha256 },
    deed: `remove the source ${sha256.slice(0, 12)}, which ${plural(readers.length, 'edit')} read, and all that was cached from it`,
    async survey(history) {
      const done = history.findLast(({ status }) => status === 'done');
      const repeats = done && !store.sources.has(sha256) ? replayOf(store, done) : undefined;
      // One that was made without the farm has left the store's copies.
      const { result } = repeats?.effect ?? {};
      return repeats && (!session.settings.farm || (isObject(result) && result.farm)) ? { repeats } : {};
    },
    async run() {
      const [renderer, farm] = await Promise.all([session.renderer(), session.farm()]);
      await farm?.purge(sha256);
      // The source goes late, as its absence shows that all is done; the cache once more, for renders that were under way.
      const first = (await renderer.purge(sha256)) + (await store.kept.remove(sha256));
      const freedBytes = first + (await store.sources.remove(sha256)) + (await renderer.purge(sha256));
      const summary = `removed the source ${sha256.slice(0, 12)}${farm ? ', here and from the farm' : ''}`;
      return { summary, result: { freedBytes, ...(farm && { farm: true }) } };
    },
  });
}

export const purgeAction: ActionKind = {
  call: defineCall({
    name: 'purge',
    description:
      "Remove a source and all that was cached from it; a farm's copies too, if the farm is given. It waits for approval; the records stay.",
    group: 'Actions',
    scope: 'project',
    writes: true,
    params: z.object({
      sha256: z
        .string()
        .regex(/^[\da-f]{64}$/i, 'a SHA-256 in 64 hex digits')
        .describe('The source'),
      wait,
    }),
    positional: ['sha256'],
    example: { sha256: '6879f4e0a4d18c1f75d87eed284b9a7551f560963c7c4814db26ed9a25b355b2' },
    run: ({ sha256, wait }, context) => patiently(context, wait, () => purgeOnce(context, sha256.toLowerCase())),
  }),
  tier: 'irreversible',
  irreversibility: 1,
  compensation: null,
  compensationCost: 0,
  target: ({ sha256 }) => String(sha256).toLowerCase(),
  holds: async ({ effect }, { session }) => !session.store.sources.has(effect.target),
};
