import { useMemo } from 'preact/hooks';
import type { Note, RecordSummary } from '#sdk';
import type { Failure } from '../api.js';
import { useLatestAnswer } from '../latest-answer.js';
import { branchOf, type Project } from '../project.js';

export interface ShownNotes {
  /** Each with the ref on which it has its status. */
  listed: { note: Note; version: string }[] | undefined;
  /** The edit on which their times count. */
  record: string | undefined;
  error: Failure | undefined;
}

/**
 * The notes at their times on the shown record, but as they stand on its branch: whoever wrote one is still
 * looking at the record before its answer.
 */
export function useNotes(project: Project, step: RecordSummary): ShownNotes {
  const [round, branch] = [String(project.seq), branchOf(project, step)];
  const here = useLatestAnswer('notes', step.shows, round);
  const head = project.branches.find(({ name }) => name === branch)?.head ?? step.shows;
  const atHead = useLatestAnswer('notes', head, round);
  const listed = useMemo(() => {
    const latest = new Map(atHead.result?.map((note) => [note.id, note]));
    return here.result?.map((note) => {
      const { status, answer, answerElsewhere, replies } = latest.get(note.id) ?? note;
      const version = (latest.has(note.id) ? atHead.record : here.record) as string;
      return { note: { ...note, status, answer, answerElsewhere, replies }, version };
    });
  }, [here.result, atHead.result]);
  return { listed, record: here.record, error: here.error };
}

/** How many wait for the person to accept or reopen them. */
export const countAnswered = ({ listed = [] }: ShownNotes) =>
  listed.filter(({ note }) => note.status === 'resolved').length;
