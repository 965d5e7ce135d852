import { z } from 'zod';
import { type PointerRecord, plural, ref } from '#core';
import { CALLS } from '../../calls/index.js';
import type { Written } from '../../types/results.js';
import { factsLine, writeAnswer } from '../answers.js';
import { confineParams } from '../confine-params.js';
import { branch, defineTool, expectLast, type ToolEnvironment, writeParams } from '../define.js';
import { brief, MAX_RECORDS, oneLine, shorten } from '../shorten.js';
import type { Answer } from '../tool.js';

const { revertTo: revert, undo, redo, fork, label, drop, amend, move: reorder, pick, merge, relink } = CALLS;
const MOVES = { revert, undo, redo, fork, label, drop, amend, reorder, pick, merge, relink };

const input = z.object({
  type: z.enum(Object.keys(MOVES) as (keyof typeof MOVES)[]),
  expectLast,
  branch,
  ref: ref.optional(),
  refs: z.array(z.string()).optional(),
  before: z.string().optional(),
  source: z.string().optional(),
  name: z.string().optional(),
  from: ref.optional(),
  params: z.looseObject({}).optional(),
  prefer: z.enum(['ours', 'theirs']).optional(),
  compensate: z.boolean().optional(),
  ...writeParams,
});

function paramsFor({ project, root }: ToolEnvironment, args: z.output<typeof input>): object {
  const { type, branch, ref, name, refs, before, source, from, params, prefer, compensate } = args;
  const given = { ref, name, before, source, from, params, prefer, compensate };
  if (type === 'drop' && refs) return { ...given, ref: ref === undefined ? refs : [ref, ...refs] };
  if (type === 'relink') return confineParams(root, type, relink.params, given) as object;
  if (type === 'fork') return { ...given, ref: undefined, from: from ?? ref ?? branch };
  if (type === 'label') return { ...given, ref: ref ?? branch };
  if (type !== 'amend' || ref === undefined || !params) return given;
  const record = project.refs.record(ref, project.store.views.branch(branch)?.head);
  if (record.kind !== 'edit') return given;
  const edit = project.edits.named(record.type);
  const confined = confineParams(root, edit.type, edit.params, params) as Record<string, unknown>;
  // What is not named keeps the value that the edit has, and not its default.
  return { ...given, params: Object.fromEntries(Object.keys(params).map((field) => [field, confined[field]])) };
}

/** Tells the agent which edits are no longer in force, and which actions were not undone. */
function moveAnswer({ project }: ToolEnvironment, record: Written<PointerRecord>): Answer {
  const { log, views } = project.store;
  const { id, type, effect } = record;
  const { abandoned, copies = {}, after } = effect;
  const isGone = (edit: string, index: number) => !(edit in copies) || (type === 'amend' && index === 0);
  const gone = abandoned.filter(isGone).map((edit) => log.get(edit));
  const standing = effect.standing.flatMap((action) => {
    const { type, status, target } = views.action(action) ?? {};
    return type ? [{ id: action, type, status, target }] : [];
  });
  const some = (phrases: string[]) => oneLine(phrases.join(', '), 110);
  const sentences = [
    `${type}: ${oneLine(effect.summary, 160)}; now ${factsLine(after)}`,
    gone.length > 0 && `No longer in force: ${some(gone.map((edit) => edit.type))}`,
    standing.length > 0 &&
      `${plural(standing.length, 'action')} not undone: ${some(standing.map((action) => `${action.type} ${action.id}`))}`,
    effect.waiting && `Can still run: ${some(effect.waiting.map(({ id, status }) => `${status} action ${id}`))}`,
  ];
  return {
    ...writeAnswer(project, record, sentences.filter(Boolean).join('. '), record),
    id,
    type,
    head: effect.to,
    ...shorten({ noLongerTrue: gone.map((edit) => brief(edit)), standing }, MAX_RECORDS),
    effect: shorten(effect),
  };
}

export const moveTool = () =>
  defineTool({
    name: 'move',
    description: `Move through history; nothing is lost. A ref is a record id, branch or label; ~N is N edits earlier, main@-2h main as it was.
revert(ref,compensate?) compensate also takes back later actions.
undo() redo() The last apply or move.
fork(name,from?) Start a branch. label(name,ref?)
pick(ref) merge(ref,prefer?) Take one edit, or all that a branch did.
These keep later edits:
drop(ref|refs) amend(ref,params) reorder(ref,before?)
relink(source,from?) Swap the import, or file from, for its full size.`,
    tier: 'reversible',
    input,
    run: async (args, env) => moveAnswer(env, await env.call(MOVES[args.type], paramsFor(env, args))),
  });
