import type { EditRecord, LogRecord, PointerRecord } from './record.js';

/** A branch as one write left it. The two stacks are linked through earlier states, so a state has a fixed size. */
export interface BranchState {
  branch: string;
  /** The write. */
  last: string;
  /** The edit that the branch points at. */
  head: string;
  /** The write before it on this branch. */
  previous: string | null;
  /** The write that `undo` would take back. */
  undo: string | null;
  /** The undo that `redo` would take back. */
  redo: string | null;
}

export type BranchWrite = (EditRecord | PointerRecord) & { branch: string };

export function movesBranch(record: LogRecord): record is BranchWrite {
  return record.id === record.write && record.branch !== null && (record.kind === 'edit' || record.kind === 'pointer');
}

/** The state that a write leaves. `before` gives the state in which an earlier write found the branch. */
export function evolve(
  current: BranchState | undefined,
  write: BranchWrite,
  before: (write: string) => BranchState | undefined,
): BranchState {
  const head = write.kind === 'edit' ? write.id : write.effect.to;
  const moved = { branch: write.branch, last: write.id, head, previous: current?.last ?? null };
  const undone = write.kind === 'pointer' ? write.effect.undoes : undefined;
  // The write that makes a branch leaves nothing to go back to.
  if (undone === undefined) return { ...moved, undo: current ? write.id : null, redo: null };
  const restored = before(undone);
  return { ...moved, undo: restored?.undo ?? null, redo: write.type === 'undo' ? write.id : (restored?.redo ?? null) };
}
