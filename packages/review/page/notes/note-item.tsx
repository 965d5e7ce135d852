import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Note } from '#sdk';
import { ask } from '../api.js';
import { Icon, Problem } from '../components.js';
import { ignoreRepeat, useWrite } from '../decide/write.js';
import { formatSpan, formatTime, shortId } from '../format.js';
import type { Project } from '../project.js';
import type { View } from '../view.js';
import { TextBox } from './text-box.js';

type Answer = NonNullable<Note['answer']>;

const STATUS = { open: 'Open', resolved: 'Answered', accepted: 'Accepted' };

export const standingOf = ({ status, answer, answerElsewhere }: Note) =>
  status === 'accepted' && !(answer ?? answerElsewhere) ? 'Closed' : STATUS[status];

interface Props {
  project: Project;
  note: Note;
  /** The ref on which the note has this status, and which Accept agrees to. */
  version: string;
  /** The person has just written it. */
  isNew: boolean;
  onSeek(time: number): void;
  view(view: View): void;
}

/** The note's moment in both versions. If the answer cut it, it is shown where it still plays: in the earlier one. */
async function beforeAndAfter(id: string, { edit, before }: Answer): Promise<View> {
  const placeOn = async (ref: string) =>
    (await ask({ call: 'notes', params: { ref } })).result?.find((note) => note.id === id);
  const [earlier, later] = await Promise.all([placeOn(before), placeOn(edit)]);
  const both = { record: edit, against: before };
  if (later?.cut && typeof earlier?.start === 'number') return { ...both, side: 'a', time: earlier.start };
  return { ...both, time: later?.start ?? later?.near };
}

function AnswerText({ project, answer, inForce }: { project: Project; answer: Answer; inForce: boolean }) {
  const edit = project.byId.get(answer.edit);
  const why = answer.why ?? edit?.reason;
  return (
    <div class="answer">
      {answer.edit === answer.before ? (
        <p class="quiet">Answered without an edit</p>
      ) : (
        <p class="edit" title={edit?.summary}>
          <b>{edit?.type ?? shortId(answer.edit)}</b> {edit?.summary}
        </p>
      )}
      {why && <q dir="auto">{why}</q>}
      {answer.actor && <p class="quiet">{answer.actor}</p>}
      {!inForce && <p class="quiet">This answer is not in this version.</p>}
    </div>
  );
}

function Reopening({ onSend, onCancel }: { onSend(remark: string): void; onCancel(): void }) {
  const [text, onText] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.form?.scrollIntoView({ block: 'nearest' });
  }, []);
  const send = (event: Event) => {
    event.preventDefault();
    onSend(text.trim());
  };
  return (
    <form onSubmit={send}>
      <TextBox
        {...{ box, text, onText }}
        label="Remark"
        placeholder="What is still wrong? (optional)"
        onEscape={onCancel}
      />
      <div class="tools">
        <button type="submit" class="primary" onClick={ignoreRepeat}>
          Reopen
        </button>
        <button type="button" onClick={(event) => ignoreRepeat(event) || onCancel()}>
          Cancel
        </button>
      </div>
    </form>
  );
}

function whereText({ start, end, near = 0, cut }: Note): string {
  if (cut) return `near ${formatTime(near)}`;
  return start === null ? 'This picture' : formatSpan({ start, end: end ?? start });
}

export function NoteItem({ project, note, version, isNew, onSeek, view }: Props) {
  const { id, status, answer = note.answerElsewhere } = note;
  const [reopening, setReopening] = useState(false);
  const { busy, error, write } = useWrite();
  const item = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (isNew) item.current?.scrollIntoView({ block: 'nearest' });
  }, [isNew]);

  // The note itself takes the focus: it stays, and a key that is pressed twice decides nothing there.
  const rest = () => {
    item.current?.focus();
    setReopening(false);
  };
  const accept = async (event: MouseEvent) => {
    if (busy || ignoreRepeat(event)) return;
    rest();
    await write({ call: 'acceptNote', params: { id, ref: version } });
  };
  const reopen = async (text: string) => {
    if (!busy && (await write({ call: 'reopenNote', params: { id, text: text || undefined } }))) rest();
  };
  const time = note.start ?? note.near;
  const seek = ({ target }: MouseEvent) => {
    const isControl = target instanceof Element && target.closest('form, .tools');
    if (!isControl && time !== undefined) onSeek(time);
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the button with its time is the way in for keys
    <li ref={item} class={status} tabIndex={-1} onClick={seek}>
      <div class="heading">
        <button type="button" class="link" disabled={time === undefined}>
          {whereText(note)}
        </button>
        <span class="quiet">{note.actor}</span>
        <span class="standing" aria-live="polite">
          {standingOf(note)}
        </span>
      </div>
      <p class="said" dir="auto">
        {note.text || <i class="quiet">Its text has been purged.</i>}
      </p>
      {note.cut && <p class="was-cut">Its material is cut from this version.</p>}
      {note.replies?.map(({ text }, index) => (
        <p key={index} class="said">
          <span class="quiet">Reopened:</span> <bdi>{text}</bdi>
        </p>
      ))}
      {answer && <AnswerText {...{ project, answer }} inForce={status !== 'open'} />}
      {reopening ? (
        <Reopening onSend={reopen} onCancel={rest} />
      ) : (
        <div class="tools">
          {answer && answer.edit !== answer.before && (
            <button type="button" onClick={() => beforeAndAfter(id, answer).then(view)}>
              <Icon name="compare" />
              Before and after
            </button>
          )}
          {status === 'resolved' && (
            <button type="button" class="primary" onClick={accept}>
              Accept
            </button>
          )}
          {status === 'open' ? (
            <button key="close" type="button" class="link" title="Close it without an answer" onClick={accept}>
              Withdraw
            </button>
          ) : (
            <button key="reopen" type="button" onClick={(event) => ignoreRepeat(event) || setReopening(true)}>
              Reopen
            </button>
          )}
        </div>
      )}
      {error && <Problem error={error} />}
    </li>
  );
}
