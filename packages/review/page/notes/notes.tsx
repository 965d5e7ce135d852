import { useRef, useState } from 'preact/hooks';
import type { Note, Pairing, RecordSummary } from '#sdk';
import { Problem } from '../components.js';
import { useLatestAnswer } from '../latest-answer.js';
import type { Transport } from '../player/transport.js';
import { branchOf, type Project } from '../project.js';
import type { View } from '../view.js';
import type { Marking } from './marking.js';
import { NewNote } from './new-note.js';
import { NoteItem } from './note-item.js';

interface Props {
  project: Project;
  step: RecordSummary;
  pairing: Pairing | undefined;
  transport: Transport;
  marking: Marking;
  view(view: View): void;
}

/**
 * The notes at their times on the shown record, but as they stand on its branch: whoever wrote one is still
 * looking at the record before its answer.
 */
function useNotes(project: Project, shown: string | null, branch: string | undefined) {
  const round = String(project.seq);
  const here = useLatestAnswer('notes', shown, round);
  const head = project.branches.find(({ name }) => name === branch)?.head ?? shown;
  const atHead = useLatestAnswer('notes', head, round);
  const latest = new Map(atHead.result?.map((note) => [note.id, note]));
  const standing = (note: Note) => {
    const { status, answer, answerElsewhere, replies } = latest.get(note.id) ?? note;
    const version = (latest.has(note.id) ? atHead.record : here.record) as string;
    return { note: { ...note, status, answer, answerElsewhere, replies }, version };
  };
  return { listed: here.result?.map(standing), record: here.record, error: here.error };
}

/** The box for a new note, and the notes on the shown piece in the order in which they play. */
export function Notes({ project, step, pairing, transport, marking, view }: Props) {
  const branch = branchOf(project, step);
  const { listed, record, error } = useNotes(project, step.shows, branch);
  const [newest, onWritten] = useState<string>();
  const list = useRef<HTMLDivElement>(null);
  const onSeek = (time: number) => {
    if (record !== pairing?.b.id) return;
    transport.run(0);
    transport.seek('b', time);
  };
  return (
    <section class="notes" aria-label="Notes">
      <NewNote {...{ project, branch, pairing, transport, marking, onWritten }} onLeave={() => list.current?.focus()} />
      <div ref={list} class="note-list" tabIndex={-1}>
        {error && <div class="panel-message">{<Problem error={error} />}</div>}
        {listed?.length === 0 && (
          <div class="panel-message">
            <strong>No notes yet</strong>
            <p>
              Press <kbd>N</kbd> at a moment, or mark a range with <kbd>I</kbd> and <kbd>O</kbd>, and say what should
              change. The agent answers with an edit, which you accept or reopen.
            </p>
          </div>
        )}
        <ul>
          {listed?.map(({ note, version }) => (
            <NoteItem key={note.id} {...{ project, note, version, onSeek, view }} isNew={note.id === newest} />
          ))}
        </ul>
      </div>
    </section>
  );
}
