import { setImmediate } from 'node:timers/promises';
import {
  type EditRecord,
  type EditRequest,
  essenceOf,
  filesIn,
  inBatch,
  resolveEdit,
  storedParams,
  throwIfAborted,
} from '#core';
import type { CallContext } from '../calls/define.js';
import { branchIfAny, rootOf } from './branch.js';
import { type Draft, newId } from './draft.js';
import { Intake } from './intake.js';
import { commit, digestOf, type Outcome } from './pipeline.js';
import { surroundingsOf } from './surroundings.js';

/** A long batch lets timers and signals through this often. */
const BREATHE_EVERY = 64;

async function draftEdits(context: CallContext, requests: readonly EditRequest[], intake: Intake): Promise<Draft[]> {
  const { session, branch, options } = context;
  const { timelines } = session.store;
  const head = branchIfAny(context)?.head;
  let [parent, timeline] = head === undefined ? [null, null] : [head, timelines.at(head)];
  // What `source` means once the batch has imported something itself.
  let imported: string | undefined;
  const surroundings = surroundingsOf(
    context,
    intake,
    (ref) => (ref === 'source' && imported) || session.refs.edit(ref, head),
  );

  const drafts: Draft[] = [];
  for (const [index, request] of requests.entries()) {
    if (index % BREATHE_EVERY === BREATHE_EVERY - 1) await setImmediate();
    throwIfAborted(options.signal);
    const id = newId();
    const resolution = await resolveEdit(request, { id, branch, timeline }, surroundings).catch((error) => {
      throw inBatch(error, index, requests.length);
    });
    const { type, version = 1 } = request.edit;
    const params = storedParams(request.params);
    drafts.push({ id, kind: 'edit', type, version, branch, parent, params, effect: resolution.effect });
    [parent, timeline] = [id, resolution.timeline];
    if (type !== 'import') continue;
    imported = id;
    timelines.remember(id, timeline);
  }
  if (parent && timeline) timelines.remember(parent, timeline);
  return drafts;
}

/** The branch's import, if the requests carry on from it or import the same again. */
function continuedImport(context: CallContext, requests: readonly EditRequest[], intake: Intake) {
  const root = rootOf(context, context.branch);
  const wanted = requests.findLast(({ edit }) => edit.type === 'import')?.params;
  if (root === undefined || !wanted) return root;
  const { branch, params, effect } = context.session.store.log.get<EditRecord>(root);
  const sameBytes = effect.reads[0] === intake.hashOf(String(wanted.source));
  return sameBytes && params.audioTrack === wanted.audioTrack && branch === context.branch ? root : undefined;
}

/** Writes the edits, all or none, as one step. */
export async function writeEdits(context: CallContext, requests: readonly EditRequest[]): Promise<Outcome<EditRecord>> {
  const intake = new Intake(context);
  try {
    await intake.admit(requests.flatMap(({ edit, params }) => filesIn(edit.params, params)));
    const root = () => continuedImport(context, requests, intake);
    const onlyImports = requests.length === 1 && requests[0]?.edit.type === 'import';
    return await commit(context, {
      name: context.branch,
      branch: context.branch,
      digest: digestOf(requests.map(({ edit, params }) => [edit.type, essenceOf(edit.params, params, intake.hashOf)])),
      root,
      alreadyDone: onlyImports ? root : undefined,
      draft: () => draftEdits(context, requests, intake),
      prepare: () => intake.keep(),
    });
  } finally {
    await intake.release();
  }
}
