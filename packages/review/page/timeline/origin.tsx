import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RecordSummary } from '#sdk';
import { useAnswer } from '../api.js';
import { Icon, Problem } from '../components.js';
import { DROP, MoveDialog } from '../decide/move-dialog.js';
import { formatSpan, formatTime, shortId } from '../format.js';
import { isTaken } from '../keys.js';
import { editsOn, type Project } from '../project.js';
import type { Item } from './row.js';

const LISTED_AT_ONCE = 20;

/** Something on the timeline of the edit `id`, and the moment of it that was pointed at. */
export interface Picked {
  id: string;
  item: Item & { record?: string };
  time: number;
}

interface Props {
  picked: Picked;
  project: Project;
  /** The branch that is being looked at, which may have its edits from another. */
  branch: string | undefined;
  /** The end of the timeline that it lies over. */
  edge: 'left' | 'right';
  onWritten(id: string): void;
  onClose(): void;
}

/** The edits that made something as it is, who made them and why. */
export function Origin({ picked: { id, item, time }, project, branch, edge, onWritten, onClose }: Props) {
  const { result, error } = useAnswer({ call: 'origin', params: { ref: id, time, record: item.record } });
  const [dropped, setDropped] = useState<RecordSummary>();
  const [listed, setListed] = useState(LISTED_AT_ONCE);
  const panel = useRef<HTMLElement>(null);
  const opener = useRef(document.activeElement);
  const isByKeyboard = useRef(opener.current?.matches('.item:focus-visible')).current;
  useLayoutEffect(() => {
    if (isByKeyboard) panel.current?.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => {
    // It has the first claim on Escape, which would otherwise end the comparison.
    const listener = (event: KeyboardEvent) => {
      if (event.key !== 'Escape' || isTaken(event)) return;
      event.stopPropagation();
      close();
    };
    addEventListener('keydown', listener, { capture: true });
    return () => removeEventListener('keydown', listener, { capture: true });
  });
  function close() {
    if (isByKeyboard && opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
    onClose();
  }

  const own = project.branches.filter(({ name }) => name === branch);
  const inForce = useMemo(() => editsOn(own, project.byId), [project.seq, branch]);
  const edits = result?.edits.flatMap((edit) => project.byId.get(edit) ?? []) ?? [];
  return (
    <section ref={panel} class={`origin ${edge}`} aria-label="Edits that made this" tabIndex={-1}>
      <header>
        <h3 title={item.name}>{item.name}</h3>
        <span class="quiet">{formatSpan(item)}</span>
        <button type="button" aria-label="Close" onClick={close}>
          ×
        </button>
      </header>
      {error && <Problem error={error} />}
      {!error && !result && <progress aria-label="Finding the edits" />}
      <ul>
        {edits.slice(0, listed).map((edit) => (
          <li key={edit.id}>
            <div>
              <p>
                <b>{edit.type}</b> {edit.summary}
              </p>
              {edit.reason && <q>{edit.reason}</q>}
              <p class="quiet">{`${edit.actor} · ${shortId(edit.id)}`}</p>
            </div>
            {DROP.suits(edit, inForce) && (
              <button
                type="button"
                aria-label={`Drop ${edit.type} ${shortId(edit.id)}`}
                onClick={() => setDropped(edit)}
              >
                <Icon name="drop" />
                Drop
              </button>
            )}
          </li>
        ))}
      </ul>
      {edits.length > listed && (
        <button type="button" class="link" onClick={() => setListed(listed + LISTED_AT_ONCE)}>
          Earlier edits
        </button>
      )}
      {result?.source && (
        <p class="quiet">{`At ${formatTime(time)} it plays ${formatTime(result.source.time)} of ${result.source.name}`}</p>
      )}
      {dropped && (
        <MoveDialog
          move={DROP}
          step={{ ...dropped, branch: branch ?? null }}
          {...{ project, onWritten }}
          onClose={() => setDropped(undefined)}
        />
      )}
    </section>
  );
}
