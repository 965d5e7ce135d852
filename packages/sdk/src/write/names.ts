import type { PointerRecord } from '#core';
import type { CallContext } from '../project/context.js';
import { digestOf } from '../project/records.js';
import type { Written } from '../types/results.js';
import { nameTaken, rootOf } from './branch.js';
import { draftMove } from './moves.js';
import { commit, lastOf } from './pipeline.js';

export async function writeFork(
  params: { name: string; from: string },
  context: CallContext,
): Promise<Written<PointerRecord>> {
  const { name, from } = params;
  const { refs, store } = context.project;
  const outcome = await commit<PointerRecord>(context, {
    name,
    branch: name,
    steps: [{ type: 'fork', params }],
    digest: digestOf(['fork', params]),
    root: () => rootOf(context, name),
    alreadyDone() {
      const id = store.views.firstWrite(name);
      const first = id === undefined ? undefined : store.log.get(id);
      if (first?.kind !== 'pointer') return undefined;
      // A script that starts again names the same branch, which has moved on since.
      const [then, now] = [first.effect.to, refs.edit(from)];
      const sameImport = store.views.edit(then).root === store.views.edit(now).root;
      return then === now || (first.params.from === from && sameImport) ? id : undefined;
    },
    draft() {
      const taken = store.views.name(name);
      if (taken) throw nameTaken(taken);
      const to = refs.edit(from);
      const summary = `${name} starts at ${to}`;
      return [draftMove(context, { type: 'fork', params, branch: name, from: null, to, summary })];
    },
  });
  return lastOf(outcome);
}

export async function writeLabel(
  params: { name: string; ref: string; move?: boolean },
  context: CallContext,
): Promise<Written<PointerRecord>> {
  const { name } = params;
  const { refs, store } = context.project;
  const [digest, { expectLast }] = [digestOf(['label', params]), context.options];
  const outcome = await commit<PointerRecord>(context, {
    name,
    branch: null,
    steps: [{ type: 'label', params }],
    digest,
    root: () => store.views.edit(refs.edit(params.ref)).root,
    // A label is not among its branch's writes, so `expectLast` cannot find it there.
    alreadyDone() {
      const last = store.views.name(name)?.last;
      if (expectLast === undefined || last === undefined) return undefined;
      const { request, seq } = store.log.get(last);
      return request === digest && seq > (refs.withId(expectLast)?.seq ?? seq) ? last : undefined;
    },
    draft() {
      const known = store.views.name(name);
      if (known?.kind === 'branch') throw nameTaken(known);
      const [from, to] = [known?.head ?? null, refs.edit(params.ref)];
      const isMoved = known !== undefined && from !== to;
      if (isMoved && params.move === false) throw nameTaken(known);
      const summary = isMoved ? `moved the label ${name} from ${from} to ${to}` : `${name} names ${to}`;
      return [draftMove(context, { type: 'label', params, branch: null, from, to, summary })];
    },
  });
  return lastOf(outcome);
}
