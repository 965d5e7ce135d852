import {
  belongsUnder,
  CutlogError,
  type Dispute,
  disputesIn,
  type EditRecord,
  entriesOf,
  goesFirst,
  inMergedOrder,
  invalid,
  isSame,
  obstacleTo,
  originalOf,
  otherSide,
  plural,
  quote,
  type Row,
  rowsOf,
  type Side,
  splitMoment,
} from '#core';
import { baseOf, editsAt, pointNamed, versionsOf } from '../project/ancestry.js';
import type { CallContext } from '../project/context.js';
import { existingBranch } from './branch.js';
import { Chain } from './chain.js';
import { conflictOf, conflictText, mergeRefusal } from './merge-conflict.js';
import { rebaseEdit } from './rebase.js';
import { summaryOf } from './retry.js';
import { editNamed, rewrite } from './rewrite.js';
import { StagedFiles } from './staged-files.js';

function lineUp({ project: { store } }: CallContext, chains: Parameters<typeof rowsOf>[0]): Row[] {
  return rowsOf(
    chains,
    (id) => store.timelines.at(id),
    (record) => versionsOf(store, record),
  );
}

type Entries = ReturnType<typeof entriesOf>;

/** How many of the edits one side already has, in this order and version, and the last of those. */
function reusable(ordered: Entries, side: Side) {
  const differs = ({ row, ...places }: Entries[number], index: number) =>
    places[side] !== index || (row.changedBy !== undefined && row.follows !== side);
  const first = ordered.findIndex(differs);
  const count = first < 0 ? ordered.length : first;
  return { count, last: ordered[count - 1]?.row[side]?.record.id ?? null };
}

/** Whether a side changed where things lie in the frame. If not, pixels follow a relink by scaling alone. */
const movesPixels = (rows: readonly Row[], side: Side) =>
  rows.some(
    ({ changedBy, ours, theirs }) =>
      (changedBy === side || changedBy === 'both') &&
      ['frame', 'reframe', 'zoom'].includes((ours ?? theirs)?.stage ?? ''),
  );

/** Drafts the edits that the rows call for. If one cannot be rebased, `failed` names it. */
async function draftRows(context: CallContext, rows: readonly Row[], call: 'merge' | 'pick', stagedFiles: StagedFiles) {
  const { ordered, tinted } = inMergedOrder(entriesOf(rows), call === 'merge' ? goesFirst : belongsUnder);
  const [ours, theirs] = [reusable(ordered, 'ours'), reusable(ordered, 'theirs')];
  const { count, last } = call === 'merge' && theirs.count > ours.count ? theirs : ours;
  const chain = new Chain(context, last, stagedFiles);
  const abandoned = rows.flatMap(({ ours: edit, places }) =>
    edit && (places.ours ?? 0) >= ours.count ? [edit.record] : [],
  );
  const remarks = tinted.map(
    ([{ record: look }, { record: title }]) =>
      `${look.type} ${look.id} also acts on ${title.type} ${title.id}: no order keeps both sides' titles clear`,
  );
  for (const { edit, row } of ordered.slice(count)) {
    const [was, now] = [edit.parent.origin, chain.timeline?.origin];
    const isRelinked = call === 'merge' && was.sha256 !== now?.sha256 && !movesPixels(rows, otherSide(row.follows));
    try {
      await rebaseEdit(context, chain, edit.record, stagedFiles, edit.original, { isRelinked });
    } catch (error) {
      if (!(error instanceof CutlogError && error.code === 'CONFLICT')) throw error;
      return { chain, abandoned, remarks, failed: { edit, row, error } };
    }
  }
  return { chain, abandoned, remarks };
}

/** The rows of a merge. Two branches that each imported the same file count as having one import. */
function mergeRows(context: CallContext, ref: string, head: string, point: string): Row[] {
  const { store } = context.project;
  const state = existingBranch(context);
  const [ours, theirs] = [editsAt(store, state.head), editsAt(store, head)];
  const [own, other] = [ours[0], theirs[0]] as [EditRecord, EditRecord];
  if (originalOf(own) !== originalOf(other)) {
    if (!isSame(own.effect.resolved.ops, other.effect.resolved.ops)) {
      throw new CutlogError('CONFLICT', `${quote(ref)} and ${quote(context.branch)} start from different imports`, {
        hint: '`insert` with a `ref` plays one in the other, and `pick` brings one edit over',
        details: { conflicts: [] },
      });
    }
    theirs[0] = own;
  }
  const base = baseOf(store, state.last, point);
  const rows = lineUp(context, { ours, theirs, base: base.edits });
  // A branch that has done nothing since takes the other's records as they are.
  const place = ({ places }: Row) => places.theirs ?? theirs.length;
  return base.heads.includes(state.head) ? rows.sort((a, b) => place(a) - place(b)) : rows;
}

const incoming = (rows: readonly Row[]) => rows.filter(({ follows, changedBy }) => changedBy && follows === 'theirs');

function refuseIfMoved({ project: { store, refs } }: CallContext, name: string, expected: string): void {
  const last = store.views.name(name)?.last;
  if (last === undefined) throw invalid('merge.ref', 'a branch or a label, as expectTheirs is given', name);
  if (refs.withId(expected)?.write === last) return;
  throw new CutlogError('BRANCH_MOVED', `${quote(name)} has moved since ${expected}`, {
    hint: `Look at what changed. If the merge still makes sense, call again with expectTheirs ${last}`,
    details: { expected, last, missed: [summaryOf(store.log.get(last))] },
  });
}

export function mergeRef(params: { ref: string; prefer?: Side; expectTheirs?: string }, context: CallContext) {
  const { ref, prefer, expectTheirs } = params;
  const { store, refs } = context.project;
  const stagedFiles = new StagedFiles(context);
  const head = refs.edit(ref, existingBranch(context).head);
  const merged = pointNamed(store, ref, head);
  let linedUp = { at: existingBranch(context).last, rows: mergeRows(context, ref, head, merged) };
  const makes = linedUp.rows.flatMap(({ changedBy, theirs }) =>
    theirs && (changedBy === 'theirs' || (changedBy === 'both' && prefer === 'theirs')) ? [theirs.record] : [],
  );

  const build = async () => {
    if (expectTheirs !== undefined) refuseIfMoved(context, ref, expectTheirs);
    const state = existingBranch(context);
    if (state.last !== linedUp.at) linedUp = { at: state.last, rows: mergeRows(context, ref, head, merged) };
    const rows = linedUp.rows.map((row) => ({ ...row }));
    const settled: string[] = [];
    const settle = (disputes: Dispute[]) => {
      const conflicts = disputes.map((dispute) => conflictOf(dispute, store.timelines.at(state.head)));
      if (!prefer) throw mergeRefusal(ref, context.branch, conflicts);
      for (const dispute of disputes) dispute[otherSide(prefer)].follows = prefer;
      settled.push(...conflicts.map((conflict) => `Kept ${prefer} of ${conflictText(conflict)}`));
    };
    const disputes = disputesIn(rows);
    if (disputes.length > 0) settle(disputes);

    for (;;) {
      const { failed, remarks, ...drafted } = await draftRows(context, rows, 'merge', stagedFiles);
      if (!failed) {
        const count = incoming(rows).length;
        const did = count > 0 ? `merged ${plural(count, 'change')} from ${ref}` : `took nothing from ${ref}`;
        return { ...drafted, did, merged, remarks: [...settled, ...remarks] };
      }
      const { edit, row, error } = failed;
      const obstacle = row.changedBy && obstacleTo(edit, otherSide(row.follows), rows);
      if (!obstacle) throw error;
      const [ours, theirs] = row.follows === 'ours' ? [row, obstacle] : [obstacle, row];
      settle([{ ours, theirs, reason: String(error.details?.reason) }]);
    }
  };
  return rewrite(context, stagedFiles, { type: 'merge', params, makes: makes.map(requestOf), build });
}

const requestOf = ({ type, params }: EditRecord) => ({ type, params });

export function pickEdit(params: { ref: string }, context: CallContext) {
  const { store } = context.project;
  const stagedFiles = new StagedFiles(context);
  const picked = editNamed(context, params.ref, 'pick');
  const name = `${picked.type} ${picked.id}`;
  const build = async () => {
    const ours = editsAt(store, existingBranch(context).head);
    const rows = lineUp(context, { ours, theirs: editsAt(store, picked.id), base: [] });
    const wanted = rows.find(({ theirs }) => theirs?.record.id === picked.id) as Row;
    // A time asks for the edit as it was then, though it has been amended since.
    const isAmendedHere = wanted.changedBy === 'ours' && !splitMoment(params.ref);
    const isThere = wanted.changedBy === undefined || isAmendedHere;
    const others = incoming(rows).filter((row) => row !== wanted && row.theirs?.stage !== 'start');
    for (const row of rows) row.follows = row === wanted && !isThere ? 'theirs' : 'ours';
    const { failed, remarks, ...drafted } = await draftRows(context, rows, 'pick', stagedFiles);
    if (failed) throw failed.error;
    if (others.length > 0 && store.views.name(params.ref)) {
      const rest = plural(others.length, 'earlier edit');
      remarks.push(`pick takes only the last edit of ${quote(params.ref)}, and left ${rest}; \`merge\` takes them all`);
    }
    if (isAmendedHere) remarks.push(`${name} has been amended since, and stays so; \`amend\` changes it back`);
    return { ...drafted, remarks, did: isThere ? `has ${name} already` : `picked ${name}` };
  };
  return rewrite(context, stagedFiles, { type: 'pick', params, makes: [requestOf(picked)], build });
}
