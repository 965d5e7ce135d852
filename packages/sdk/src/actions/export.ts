import { extname } from 'node:path';
import { z } from 'zod';
import { type ActionRecord, CutlogError, FORMATS, formatNamed, invalid, outputOf, quote, ref } from '#core';
import type { Rendered } from '#render';
import { type ActionState, changed, explain, isOwnPath, type Store } from '#store';
import type { Written } from '../api/results.js';
import { type CallContext, defineCall } from '../calls/define.js';
import { newId, unwritten } from '../write/draft.js';
import { missedWrites, refuseIfMissed } from '../write/replay.js';
import { type ActionDraft, logStep, stepOf } from './journal.js';
import { settleTarget } from './recovery.js';
import { fileAt, type Occupant, occupantOf, outputExists, place, realTarget } from './target.js';

function formatOf(path: string) {
  const format = formatNamed(extname(path).slice(1));
  if (format) return format;
  throw new CutlogError('UNSUPPORTED', `export.path must end in a format that Cutlog writes, received ${quote(path)}`, {
    hint: `The extension picks the format: ${FORMATS.join(', ')}`,
    details: { field: 'export.path' },
  });
}

/** The export whose bytes the file still holds. */
function standingExport(store: Store, target: string, occupant: Occupant | null): ActionState | undefined {
  const exports = store.views.actions({ target }).filter(({ type, status }) => type === 'export' && status === 'done');
  return exports.findLast(({ sha256 }) => sha256 === occupant?.sha256);
}

function replayOf(store: Store, { latest }: ActionState): Written<ActionRecord> {
  return { ...store.log.get<ActionRecord>(latest), replayed: true, current: true };
}

/** Logs the intent, keeps what is replaced, writes the file and logs the outcome. The caller holds the lock. */
async function carryOut(context: CallContext, intent: ActionDraft, file: Rendered): Promise<ActionRecord> {
  const { session, options } = context;
  const { store } = session;
  const { action, target, displaced } = intent.effect;
  const before = await fileAt(target);
  // `gc` holds the same lock, so it cannot take a kept file between its arrival and the record that names it.
  await store.locks.holding('kept', async () => {
    const staged = displaced && (await store.kept.stage(target, displaced.sha256, options.signal));
    await staged?.keep().finally(staged.release);
    const started = { status: 'started' as const, summary: `began to write ${target}` };
    logStep(store, stepOf(intent, started, options, { write: action }));
  });

  const unchanged = async () => {
    const now = await fileAt(target);
    if (displaced && (now?.mtimeMs !== before?.mtimeMs || now?.size !== displaced.bytes)) throw changed(target);
  };
  try {
    await place(file.path, target, { action, replaceWithMode: displaced?.mode, check: unchanged });
  } catch (cause) {
    const error = explain(cause, `write ${quote(target)}`);
    const failure = { summary: `could not write ${target}`, error: { code: error.code, message: error.message } };
    logStep(store, stepOf(intent, { status: 'failed', ...failure }, options, { id: action }));
    throw error;
  }
  return logStep(store, stepOf(intent, intent.effect, options, { id: action }));
}

export const exportFile = defineCall({
  name: 'export',
  description: 'Render to a file, whole or not at all. A file that it replaces is kept, for `compensate`.',
  group: 'Actions',
  scope: 'project',
  writes: true,
  params: z.object({
    ref,
    path: z.string('the path of a file').min(1).describe('Where to write; the extension picks the format'),
    overwrite: z.boolean().optional().describe('Replace a file that is there'),
  }),
  positional: ['ref', 'path'],
  example: { ref: 'vertical', path: 'short.mp4' },
  async run(params, context): Promise<Written<ActionRecord>> {
    const { session, options } = context;
    const { store } = session;
    const parent = session.refs.edit(params.ref);
    const timeline = store.timelines.at(parent);
    const { format } = outputOf(timeline, formatOf(params.path));
    const target = await realTarget(params.path).catch((error) => {
      throw explain(error, `write ${quote(params.path)}`);
    });
    if (isOwnPath(store.layout, target)) throw invalid('export.path', "outside the project's own files", params.path);

    // What can be answered without rendering is.
    const missed = missedWrites(context);
    if ((await fileAt(target)) && (!params.overwrite || missed.length > 0)) {
      if (!params.overwrite && store.views.actions({ target }).length === 0) throw outputExists(target);
      const earlier = standingExport(store, target, await occupantOf(target));
      if (earlier?.subject === parent) return replayOf(store, earlier);
    }
    refuseIfMissed(context, missed);

    const renderer = await session.renderer();
    const file = await renderer.render(timeline, { format, signal: options.signal, onProgress: options.onProgress });
    const tools = await renderer.tools(timeline);
    const { sha256, bytes, stats } = file;

    const finish = async (): Promise<Written<ActionRecord>> => {
      if (!options.dryRun) await settleTarget(store, target);
      const displaced = await occupantOf(target);
      const earlier = standingExport(store, target, displaced);
      if (earlier?.sha256 === sha256) return replayOf(store, earlier);
      if (displaced && !params.overwrite) throw outputExists(target);

      const action = newId();
      const summary = `wrote ${target}${displaced ? ', keeping the file that it replaced' : ''}`;
      const branch = store.views.branch(params.ref)?.branch ?? null;
      const effect = {
        summary,
        action,
        tier: 'compensable',
        status: 'done',
        target,
        sha256,
        bytes,
        displaced,
        tools,
        stats,
      } as const;
      const intent = { type: 'export', branch, parent, params, effect };
      if (!options.dryRun) return carryOut(context, intent, file);
      return unwritten<ActionRecord>(stepOf(intent, { status: 'pending', summary: `would write ${target}` }, options));
    };
    return options.dryRun ? finish() : store.locks.holding(target, finish, options.signal);
  },
});
