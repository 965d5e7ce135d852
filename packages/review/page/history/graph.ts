import type { RecordSummary } from '#sdk';

/** Beyond this many, a line joins any other that leads to the same step, and does not run beside it. */
const ROOMY_LANES = 3;
/** The last lane holds every step that finds no other free, with only the start of its line. */
export const MOST_LANES = 7;

export interface Line {
  lane: number;
  branch: string | null;
}

export interface Row {
  step: RecordSummary;
  /** Where its dot is. A step that moves no branch has none. */
  lane: number | null;
  /** The lines that pass it, that end at it from above, and that leave it downwards. */
  passing: Line[];
  arriving: Line[];
  leaving: Line | null;
  /** For a merge: the line that leaves it for the other side. */
  joining?: Line;
}

const isOnBranch = ({ kind, branch }: RecordSummary) => branch !== null && (kind === 'edit' || kind === 'pointer');

/** The parent of each step in the graph. An edit made after a fork or a revert has that move as its parent. */
function parentsOf(steps: readonly RecordSummary[]): Map<string, string | null> {
  const [parentOf, lastOn] = [new Map<string, string | null>(), new Map<string | null, RecordSummary>()];
  for (const step of steps.filter(isOnBranch)) {
    const [last, state] = [lastOn.get(step.branch), step.kind === 'edit' ? step.from : step.shows];
    parentOf.set(step.id, last && last.shows === state ? last.id : state);
    lastOn.set(step.branch, step);
  }
  return parentOf;
}

/** Lays the log out in lanes, newest first. */
export function layOut(steps: readonly RecordSummary[]): Row[] {
  const parentOf = parentsOf(steps);
  const branchOf = new Map(steps.map(({ id, branch }) => [id, branch]));
  let lines: (Line & { to: string })[] = [];
  return steps.toReversed().map((step) => {
    const parent = parentOf.get(step.id);
    if (parent === undefined) return { step, lane: null, passing: lines, arriving: [], leaving: null };
    const arriving = lines.filter(({ to }) => to === step.id);
    const passing = lines.filter(({ to }) => to !== step.id);
    const taken = new Set(passing.map(({ lane }) => lane));
    let lane = arriving.length > 0 ? Math.min(...arriving.map((line) => line.lane)) : 0;
    while (taken.has(lane)) lane++;
    const joined = lane >= ROOMY_LANES ? passing.find(({ to }) => to === parent) : undefined;
    const leaving = parent === null ? null : { lane: joined?.lane ?? lane, branch: step.branch, to: parent };
    lines = leaving && !joined && lane < MOST_LANES - 1 ? [...passing, leaving] : passing;
    if (!step.merged || step.merged === parent || !parentOf.has(step.merged))
      return { step, lane, passing, arriving, leaving };
    let free = 0;
    while (free === lane || taken.has(free)) free++;
    const joining = {
      lane: Math.min(free, MOST_LANES - 1),
      branch: branchOf.get(step.merged) ?? null,
      to: step.merged,
    };
    if (free < MOST_LANES - 1) lines = [...lines, joining];
    return { step, lane, passing, arriving, leaving, joining };
  });
}
