import {
  CutlogError,
  type Dispute,
  formatTime,
  type MergeEdit,
  plural,
  quote,
  type Row,
  type Side,
  spanOfEdits,
  type Timeline,
} from '#core';

const MOST_NAMED = 3;

function changeIn(row: Row, side: Side) {
  const { id, type, effect } = row[side]?.record ?? row.base ?? ((row.ours ?? row.theirs) as MergeEdit).record;
  const did = row[side] ? (row.base ? 'amended' : 'made') : 'dropped';
  return { id, type, summary: effect.summary, did };
}

/** A dispute as callers see it. Its times are on `shown`, and null for a still or for material that is cut there. */
export function conflictOf({ ours, theirs, reason }: Dispute, shown: Timeline) {
  const edits = [ours.ours ?? ours.theirs, theirs.theirs ?? theirs.ours] as MergeEdit[];
  const spans = [edits, ...edits.map((edit) => [edit])].map((some) => spanOfEdits(some, shown));
  const { start = null, end = null } = spans.find(Boolean) ?? {};
  return { ours: changeIn(ours, 'ours'), theirs: changeIn(theirs, 'theirs'), reason, start, end };
}

export type Conflict = ReturnType<typeof conflictOf>;

export function conflictText({ ours, theirs, reason, start, end }: Conflict): string {
  const name = ({ type, id, did }: Conflict['ours']) => `${type} ${id}${did === 'made' ? '' : ` (${did})`}`;
  const when = start === null || end === null ? '' : ` from ${formatTime(start)} to ${formatTime(end)}`;
  return `our ${name(ours)} and their ${name(theirs)}${when}: ${reason}`;
}

export function mergeRefusal(ref: string, branch: string, conflicts: Conflict[]): CutlogError {
  const named = conflicts.slice(0, MOST_NAMED).map(conflictText).join('; ');
  const count = plural(conflicts.length, 'conflict');
  return new CutlogError('CONFLICT', `Merging ${quote(ref)} into ${quote(branch)} meets ${count}: ${named}`, {
    hint: 'Nothing was written. Merge with `prefer` "ours" or "theirs", or first amend or drop one edit of each pair',
    details: { conflicts },
  });
}
