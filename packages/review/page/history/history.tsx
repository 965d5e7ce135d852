import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RecordSummary } from '#sdk';
import { Icon } from '../components.js';
import { counted } from '../format.js';
import { useKeys } from '../keys.js';
import type { Project } from '../project.js';
import { layOut } from './graph.js';
import { Lanes, ROW_HEIGHT } from './lanes.js';
import { Thumbnail } from './thumbnail.js';
import { Words } from './words.js';

const HUES = 6;
const SPARE_ROWS = 4;
const MOST_SHORTCUTS = 40;

interface Props {
  project: Project;
  step: RecordSummary;
  baseline: RecordSummary | undefined;
  following: boolean;
  onFollow(on: boolean): void;
  onPick(id: string): void;
}

function graphOf({ steps, branches, labels, byId }: Project) {
  const rows = layOut(steps);
  const order = new Map([...new Set(steps.flatMap(({ branch }) => branch ?? []))].map((name, index) => [name, index]));
  const hueOf = (branch: string | null) => `hue-${(order.get(branch ?? '') ?? 0) % HUES}`;
  const tags = [
    ...branches.map(({ name, last }) => ({ name, at: last, look: hueOf(name) })),
    ...labels.map(({ name, head }) => ({ name, at: head, look: 'label' })),
  ];
  const lanes = 1 + rows.reduce((widest, { lane, joining }) => Math.max(widest, lane ?? 0, joining?.lane ?? 0), 0);
  const madeAt = ({ at }: { at: string }) => byId.get(at)?.createdAt ?? '';
  const recent = new Set(tags.toSorted((a, b) => (madeAt(a) < madeAt(b) ? 1 : -1)).slice(0, MOST_SHORTCUTS));
  const isMain = ({ name }: { name: string }) => name === 'main';
  const shortcuts = [...tags.filter(isMain), ...tags.filter((tag) => recent.has(tag) && !isMain(tag))];
  return { rows, hueOf, tags, shortcuts, lanes };
}

/** The log as a graph, newest first. Only the rows in view are in the document. */
export function History({ project, step, baseline, following, onFollow, onPick }: Props) {
  const { rows, hueOf, tags, shortcuts, lanes } = useMemo(() => graphOf(project), [project]);
  const list = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const active = baseline ?? step;
  const index = useMemo(() => rows.findIndex((row) => row.step.id === active.id), [rows, active.id]);

  // New rows come in at the top, and must not push away what is being read.
  const known = useRef(rows.length);
  const heldAtTop = useRef(false);
  useLayoutEffect(() => {
    const [box, added] = [list.current, rows.length - known.current];
    known.current = rows.length;
    if (!box || added === 0 || !(box.scrollTop || box.matches(':hover'))) return;
    heldAtTop.current ||= box.scrollTop === 0;
    const top = box.scrollTop + added * ROW_HEIGHT;
    // A list shorter than its box could not scroll.
    box.style.setProperty('--held', `${top}px`);
    box.scrollTop = top;
  }, [rows.length]);
  function release({ currentTarget: box }: { currentTarget: HTMLElement }) {
    const isUnmoved = `${Math.round(box.scrollTop)}px` === box.style.getPropertyValue('--held');
    if (heldAtTop.current && isUnmoved) box.scrollTop = 0;
    heldAtTop.current = false;
    box.style.removeProperty('--held');
  }

  function reveal(at: number) {
    if (!list.current) return;
    const { scrollTop, clientHeight } = list.current;
    list.current.scrollTop = Math.min(at * ROW_HEIGHT, Math.max(scrollTop, (at + 1) * ROW_HEIGHT - clientHeight));
  }
  useLayoutEffect(() => reveal(index), [following || active.id]);

  const move = (by: number) => onPick(rows[index + by]?.step.id ?? active.id);
  useKeys({ arrowup: () => move(-1), arrowdown: () => move(1) });

  const first = Math.max(0, scrolled - SPARE_ROWS);
  const shown = rows.slice(first, scrolled + Math.ceil(screen.height / ROW_HEIGHT) + SPARE_ROWS);
  return (
    <aside class="history" aria-label="History">
      <header class="panel-title">
        <h2>History</h2>
        <span class="quiet">{counted(rows.length, 'record')}</span>
        <button
          type="button"
          aria-pressed={following}
          title="Show each new record"
          onClick={() => onFollow(!following)}
        >
          Follow
        </button>
      </header>
      <nav aria-label="Branches and labels">
        {shortcuts.map(({ name, at, look }) => (
          <button key={name} type="button" class={`tag ${look}`} onClick={() => onPick(at)}>
            {name}
          </button>
        ))}
        {tags.length > shortcuts.length && <span class="quiet">and {tags.length - shortcuts.length} older</span>}
      </nav>
      <div
        ref={list}
        class="rows"
        role="listbox"
        aria-label="Records"
        aria-activedescendant={`step-${active.id}`}
        tabIndex={0}
        onMouseLeave={release}
        onScroll={({ currentTarget }) => setScrolled(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      >
        <div style={{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}>
          {shown.map((row, offset) => {
            const { id, kind, shows, note } = row.step;
            const setAside = kind === 'edit' && !project.inForce.has(id);
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents: the arrow keys move through the list as a whole
              <div
                key={id}
                id={`step-${id}`}
                class={setAside ? 'row set-aside' : 'row'}
                role="option"
                tabIndex={-1}
                aria-selected={id === step.id || id === baseline?.id}
                aria-posinset={first + offset + 1}
                aria-setsize={rows.length}
                onClick={() => onPick(id)}
              >
                <Lanes row={row} lanes={lanes} hueOf={hueOf} />
                {shows && kind !== 'note' ? (
                  <Thumbnail id={shows} mediaVersion={project.mediaVersion} />
                ) : (
                  <span class="thumbnail bare">
                    <Icon name={kind === 'note' ? 'note' : 'action'} />
                  </span>
                )}
                <Words
                  step={row.step}
                  note={project.byId.get(note ?? '')}
                  sides={
                    baseline ? [baseline.id === id && 'A', step.id === id && 'B'].flatMap((side) => side || []) : []
                  }
                  tags={tags.filter(({ at }) => at === id)}
                  setAside={setAside}
                />
              </div>
            );
          })}
        </div>
      </div>
    </aside>
  );
}
