import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Pairing } from '#sdk';
import { Problem } from '../components.js';
import { useWrite } from '../decide/write.js';
import { formatSpan, shortId } from '../format.js';
import { type Transport, useTransport } from '../player/transport.js';
import { branchOf, type Project } from '../project.js';
import type { Marking } from './marking.js';
import { TextBox } from './text-box.js';

interface Props {
  project: Project;
  /** The branch of the shown record. */
  branch: string | undefined;
  pairing: Pairing | undefined;
  transport: Transport;
  marking: Marking;
  onWritten(id: string): void;
  onLeave(): void;
}

/** Apart from the form, since it is drawn again for every frame that plays. */
function Place({ pairing, transport, marking }: Pick<Props, 'pairing' | 'transport' | 'marking'>) {
  useTransport(transport);
  const mark = marking.mark ?? marking.playhead();
  if (!mark) return <span class="place" />;
  const elsewhere = pairing && mark.asOf !== pairing.b.id;
  return (
    <span class={marking.mark ? 'place pinned' : 'place'}>
      {mark.still ? 'This picture' : formatSpan(mark)}
      {elsewhere && ` of ${mark.asOf === pairing.a?.id && transport.lead === 'a' ? 'A' : shortId(mark.asOf)}`}
    </span>
  );
}

/** The first letter that is typed pins the note, so that neither playing on nor a later edit moves it. */
export function NewNote({ project, branch, pairing, transport, marking, onWritten, onLeave }: Props) {
  const { mark, setMark, playhead } = marking;
  const [text, setText] = useState('');
  const { busy, error, write } = useWrite();
  const box = useRef<HTMLTextAreaElement>(null);
  const typed = useRef(text);
  typed.current = text;
  useLayoutEffect(() => {
    if (marking.writes > 0) box.current?.focus();
  }, [marking.writes]);

  const onText = (next: string) => {
    setText(next);
    if (!mark && next) setMark(playhead());
    else if (!next && mark?.end === undefined) setMark(undefined);
  };
  const toPlayhead = () => {
    setMark(text ? playhead() : undefined);
    box.current?.focus();
  };
  const send = async (event: Event) => {
    event.preventDefault();
    const about = mark ?? playhead();
    if (busy || !about || !text.trim()) return;
    const { asOf, start, end, still } = about;
    const edit = project.byId.get(asOf);
    const own = asOf === pairing?.b.id ? branch : edit && branchOf(project, edit);
    const params = { text, asOf, ...(!still && { at: start, end }) };
    const written = await write({ call: 'note', branch: own ?? branch ?? project.branches[0]?.name, params });
    if (!written) return;
    // What was typed while it was on its way begins the next note.
    const rest = typed.current.startsWith(text) ? typed.current.slice(text.length) : typed.current;
    setText(rest);
    setMark(rest ? playhead() : undefined);
    onWritten(written.id);
  };
  const timed = pairing?.b.facts.kind !== 'image';
  return (
    <form class="new-note" aria-label="New note" onSubmit={send}>
      <TextBox
        {...{ box, text, onText }}
        label="Note"
        placeholder="Tell the agent what should change (N)"
        onFocus={marking.pause}
        onEscape={onLeave}
      />
      <div class="tools">
        <Place {...{ pairing, transport, marking }} />
        {timed && mark && (
          <button type="button" class="link" title="Use the playhead" onClick={toPlayhead}>
            Reset
          </button>
        )}
        {timed && (
          <>
            <button type="button" title="Start a range here (I)" aria-keyshortcuts="I" onClick={marking.markIn}>
              In
            </button>
            <button type="button" title="End a range here (O)" aria-keyshortcuts="O" onClick={marking.markOut}>
              Out
            </button>
          </>
        )}
        <button type="submit" class="primary" disabled={!text.trim() || !(mark ?? pairing)} onClick={marking.write}>
          Send
        </button>
      </div>
      {error && <Problem error={error} />}
    </form>
  );
}
