import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { PointerRecord, RecordSummary, Written } from '#sdk';
import type { Answer, Request } from '../api.js';
import { Problem } from '../components.js';
import type { Project } from '../project.js';
import { ignoreRepeat, useWrite } from './write.js';

/** An Enter that comes sooner than this after an effect appears was pressed without seeing it. */
const NOTICE_MS = 400;

export type MoveRequest = Request<'revertTo' | 'fork' | 'label' | 'drop' | 'merge'>;

export const dryRunOf = (request: MoveRequest | null): MoveRequest | null =>
  request && { ...request, options: { ...request.options, dryRun: true } };

/** What every dialog is opened with. */
export interface DialogProps {
  project: Project;
  step: RecordSummary;
  onWritten(id: string): void;
  onClose(): void;
}

interface Props extends Pick<DialogProps, 'onWritten' | 'onClose'> {
  title: ComponentChildren;
  /** The word on the button that writes. */
  confirm: string;
  /** The write, or null until the fields say enough, and its dry run. */
  request: MoveRequest | null;
  preview: Answer<Written<PointerRecord>>;
  /** What is shown while there is no request. */
  prompt: string;
  /** Whether the write only adds a name, so that it may be confirmed before its effect is shown. */
  onlyAdds?: boolean;
  describe(record: PointerRecord): ComponentChildren;
  onLookAgain(): void;
  /** The fields. */
  children: ComponentChildren;
}

/** Shows a write's dry run, and then makes that same write. */
export function WriteDialog(props: Props) {
  const { request, preview, onlyAdds, onWritten } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const [why, setWhy] = useState('');
  const { busy, error: refusal, write, forget } = useWrite();
  const error = refusal ?? preview.error;
  const ready = Boolean(preview.result && !preview.result.replayed && !error && !busy);
  const shownAt = useMemo(() => performance.now(), [preview.result]);
  const enteredAhead = useRef(false);

  async function confirm() {
    if (!ready || !request) return;
    const record = await write({ ...request, options: { ...request.options, why: why || undefined } });
    if (!record) return;
    dialog.current?.close();
    onWritten(record.id);
  }
  useLayoutEffect(() => {
    if (!preview.result && !preview.error) return;
    if (enteredAhead.current && onlyAdds) confirm();
    enteredAhead.current = false;
  }, [preview.result, preview.error]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    if (event.repeat || !request) return;
    if (!preview.result) enteredAhead.current = !preview.error;
    else if (onlyAdds || event.timeStamp - shownAt > NOTICE_MS) confirm();
  }
  function onInput() {
    enteredAhead.current = false;
    if (refusal) forget();
  }
  function lookAgain() {
    props.onLookAgain();
    forget();
  }
  function effect() {
    if (error) return <Problem error={error} />;
    if (!request) return <p class="quiet">{props.prompt}</p>;
    if (!preview.result) return <progress aria-label="Working out the effect" />;
    return preview.result.replayed ? <p class="quiet">This has been done already.</p> : props.describe(preview.result);
  }

  return (
    <dialog ref={dialog} aria-labelledby="move-title" onClose={props.onClose}>
      {/* Some browsers submit on Enter in a menu, which may be the key that opened the dialog, still held. */}
      <form {...{ onKeyDown, onInput }} onSubmit={(event) => event.preventDefault()}>
        <h2 id="move-title">{props.title}</h2>
        {props.children}
        <section class="effect" aria-label="Effect" aria-live="polite">
          {effect()}
        </section>
        <label>
          Reason, for the agent to read
          <input value={why} placeholder="Optional" onInput={({ currentTarget }) => setWhy(currentTarget.value)} />
        </label>
        <div class="tools">
          <p class="quiet">Nothing is erased from the log.</p>
          {(refusal || error?.code === 'BRANCH_MOVED') && (
            <button type="button" onClick={lookAgain}>
              Look again
            </button>
          )}
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="button" class="primary" disabled={!ready} onClick={(event) => ignoreRepeat(event) || confirm()}>
            {props.confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/** The branches and labels as the person saw them: if one has moved since, a write is refused. */
export function useSeen(project: Project) {
  const [{ branches, labels, looks }, setSeen] = useState({ ...project, looks: 0 });
  return {
    branches,
    labels,
    round: String(looks),
    lastOf: (name: string) => [...branches, ...labels].find((each) => each.name === name)?.last,
    lookAgain: () => setSeen({ ...project, looks: looks + 1 }),
  };
}

interface ChoiceProps {
  label: string;
  among: readonly { name: string }[];
  value: string;
  onChange(name: string): void;
}

export function NameChoice({ label, among, value, onChange }: ChoiceProps) {
  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {value === '' && <option value="" />}
        {among.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}
