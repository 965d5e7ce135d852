import { z } from 'zod';
import { CutlogError, isObject, listed, ownerFor, plural, quote } from '#core';
import type { Store } from '#store';
import type { CallContext } from '../project/context.js';
import { digestOf, noteOf } from '../project/records.js';
import { defineKind, wait } from './kind.js';
import { perform, runWhenDecided } from './perform.js';
import { fileNameOf, type PurgeScope, purgeScopeOf, readersOf, removeStaged } from './purge-scope.js';
import { retryResult } from './records.js';

const nameOf = (store: Store, sha256: string) => `${fileNameOf(store, sha256)} (${sha256.slice(0, 12)})`;

function whatGoes(store: Store, { hasWords, notes, transcripts, kept }: PurgeScope): string {
  return listed([
    'all that was cached from it',
    ...(hasWords ? ['its words'] : []),
    ...(notes > 0 ? [`the text of ${plural(notes, 'note')}`] : []),
    ...transcripts.map((file) => `the stored ${nameOf(store, file)}`),
    ...(kept.length > 0 ? [`${plural(kept.length, 'replaced file')} kept for \`compensate\``] : []),
  ]);
}

function whatStays({ unerasable }: PurgeScope): string[] {
  if (unerasable.length === 0) return [];
  return [
    `What was said in it stays in log.db, in ${plural(unerasable.length, 'record')} of format 1, whose text cannot be removed. ` +
      '`words` and captions leave it out, but whoever has the project can read it',
  ];
}

function purgeOnce(context: CallContext, sha256: string) {
  const { project, renderer } = context;
  const { store } = project;
  const readers = readersOf(store, sha256);
  if (readers.length === 0) {
    throw new CutlogError('UNKNOWN_REF', `No edit has read a file with the hash ${quote(sha256)}`, {
      hint: "An edit's `effect.reads` gives the hashes of its files",
    });
  }
  const [name, scope] = [nameOf(store, sha256), purgeScopeOf(store, sha256)];
  const { transcripts } = scope;
  const warnings = whatStays(scope);
  const caveat = warnings.map((warning) => `. ${warning}`).join('');
  const removes = `${name}, which ${plural(readers.length, 'edit')} read, with ${whatGoes(store, scope)}`;
  return perform(context, {
    type: 'purge',
    tier: 'irreversible',
    params: { sha256 },
    target: sha256,
    subject: null,
    branch: null,
    intent: digestOf(['purge', sha256]),
    facts: {
      sha256,
      removes,
      ...(transcripts.length > 0 && { transcripts }),
      ...(warnings.length > 0 && { warnings }),
    },
    description: `remove ${removes}${caveat}`,
    async checkHistory(history) {
      const done = history.findLast(({ status }) => status === 'done');
      const isLeft =
        store.sources.has(sha256) ||
        store.log.texts.has(ownerFor(sha256)) ||
        transcripts.length + scope.kept.length > 0;
      const repeats = done && !isLeft ? retryResult(store, done) : undefined;
      // One that was made without the farm has left the store's copies.
      const { result } = repeats?.effect ?? {};
      return repeats && (!project.settings.farm || (isObject(result) && result.farm)) ? { repeats } : {};
    },
    async run() {
      const [loaded, farm] = await Promise.all([renderer.load(), renderer.farm()]);
      for (const file of [sha256, ...scope.captioned]) await farm?.purge(file);
      if (scope.hasWords || store.log.texts.has(ownerFor(sha256))) {
        const effect = { summary: `took the words of ${name} out of the log`, topic: 'erasure' };
        store.erase(sha256, noteOf('erasure', { sha256 }, effect, context.options));
      }
      await removeStaged(store, [sha256, ...transcripts, ...scope.kept]);
      // The source goes late, as its absence shows that all is done; the cache once more, for renders that were under way.
      let freedBytes = await loaded.purge(sha256);
      for (const file of scope.kept) freedBytes += await store.kept.remove(file);
      for (const file of [...transcripts, sha256]) freedBytes += await store.sources.remove(file);
      for (const file of [sha256, ...scope.captioned]) freedBytes += await loaded.purge(file);
      const summary = `removed ${name}${farm ? ', here and from the farm' : ''}${caveat}`;
      return { summary, result: { freedBytes, ...(farm && { farm: true }) } };
    },
  });
}

export const purgeAction = defineKind({
  type: 'purge',
  description:
    "Remove a source, its words and all that was cached from it; a farm's copies too, if the farm is given. It waits for approval; the records stay.",
  params: z.object({
    sha256: z
      .string()
      .regex(/^[\da-f]{64}$/i, 'a SHA-256 in 64 hex digits')
      .describe('The source'),
    wait,
  }),
  positional: ['sha256'],
  example: { sha256: '6879f4e0a4d18c1f75d87eed284b9a7551f560963c7c4814db26ed9a25b355b2' },
  run: ({ sha256, wait }, context) => runWhenDecided(context, wait, () => purgeOnce(context, sha256.toLowerCase())),
  tier: 'irreversible',
  irreversibility: 1,
  compensation: null,
  compensationCost: 0,
  target: ({ sha256 }) => String(sha256).toLowerCase(),
  isDone: async ({ effect }, { project }) => !project.store.sources.has(effect.target),
});
