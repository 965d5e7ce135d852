import { useRef, useState } from 'preact/hooks';
import type { Pairing, RecordSummary } from '#sdk';
import { Problem } from '../components.js';
import type { Transport } from '../player/transport.js';
import { branchOf, type Project } from '../project.js';
import type { View } from '../view.js';
import type { Marking } from './marking.js';
import { NewNote } from './new-note.js';
import { NoteItem } from './note-item.js';
import { countAnswered, type ShownNotes } from './use-notes.js';

interface Props {
  project: Project;
  step: RecordSummary;
  notes: ShownNotes;
  pairing: Pairing | undefined;
  transport: Transport;
  marking: Marking;
  view(view: View): void;
}

/** The box for a new note, and the notes on the shown piece in the order in which they play. */
export function Notes({ project, step, notes, pairing, transport, marking, view }: Props) {
  const branch = branchOf(project, step);
  const { listed, record, error } = notes;
  const answered = countAnswered(notes);
  const [newest, onWritten] = useState<string>();
  const list = useRef<HTMLDivElement>(null);
  const onSeek = (time: number) => {
    if (record !== pairing?.b.id) return;
    transport.run(0);
    transport.seek('b', time);
  };
  return (
    <section class="notes" aria-label="Notes">
      <header class="panel-title">
        <h2>Notes</h2>
        {answered > 0 && <span class="waiting">{answered} answered</span>}
      </header>
      <NewNote {...{ project, branch, pairing, transport, marking, onWritten }} onLeave={() => list.current?.focus()} />
      <div ref={list} class="note-list" tabIndex={-1}>
        {error && (
          <div class="panel-message">
            <Problem error={error} />
          </div>
        )}
        {listed?.length === 0 && (
          <div class="panel-message">
            <strong>No notes yet</strong>
            <p>
              {pairing?.b.facts.kind === 'image' ? (
                <>
                  Press <kbd>N</kbd>
                </>
              ) : (
                <>
                  Press <kbd>N</kbd> at a moment, or mark a range with <kbd>I</kbd> and <kbd>O</kbd>,
                </>
              )}{' '}
              and say what should change. The agent answers with an edit, which you accept or reopen.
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
