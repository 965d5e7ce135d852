import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Span } from '#sdk';
import { clamp } from '../clamp.js';
import { formatSpan } from '../format.js';
import { type Block, blocksIn, indexAt, isInView, partIn, placed, type Viewport } from './viewport.js';

const LEAST_NAMED_PIXELS = 28;
/** A pointer that moves further than this while pressed scrubs, and picks nothing. */
const DRAG_PIXELS = 4;

export interface Item extends Span {
  name: string;
  /** A class for its look. */
  status?: string;
}

interface Props<Each extends Item> {
  name: string;
  /** A class for its look. */
  kind: string;
  items: readonly Each[];
  view: Viewport;
  picked?: Item;
  onSeek(time: number): void;
  onPick(item: Each, time: number): void;
  /** Drawn under the items. */
  children?: ComponentChildren;
}

/** One track. It is one stop for Tab, and the arrow keys go from item to item, in view or not. */
export function Row<Each extends Item>({ name, kind, items, view, picked, onSeek, onPick, children }: Props<Each>) {
  const lane = useRef<HTMLDivElement>(null);
  const pressedAt = useRef(0);
  const [wanted, setWanted] = useState<number>();
  const firstInView = () => items.findLastIndex(({ end }) => end < view.start) + 1;
  const current = clamp(wanted ?? firstInView(), 0, items.length - 1);
  useLayoutEffect(() => {
    if (wanted !== undefined)
      lane.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
  }, [wanted]);

  const timeAt = ({ clientX }: MouseEvent) =>
    (clientX - (lane.current?.getBoundingClientRect().left ?? 0)) / view.scale;
  /** A drag scrubs the track on which it began, wherever the pointer goes. Capturing it would take the click. */
  function press(event: PointerEvent) {
    pressedAt.current = event.clientX;
    if (event.pointerType !== 'mouse' || event.button !== 0) return;
    const released = new AbortController();
    const { signal } = released;
    const scrub = (moved: PointerEvent) =>
      moved.buttons === 1 && lane.current ? onSeek(timeAt(moved)) : released.abort();
    addEventListener('pointermove', scrub, { signal });
    addEventListener('pointerup', () => released.abort(), { signal });
    scrub(event);
  }
  function pick(event: MouseEvent, block: Block) {
    const byPointer = event.detail > 0;
    if (byPointer && Math.abs(event.clientX - pressedAt.current) > DRAG_PIXELS) return;
    const time = byPointer ? timeAt(event) : block.start;
    const item = items[indexAt(items, block, time)] as Each;
    onPick(item, time >= item.start && time < item.end ? time : item.start);
  }
  function step(event: KeyboardEvent) {
    const to = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: items.length - 1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const index = clamp(to, 0, items.length - 1);
    setWanted(index);
    onSeek((items[index] as Each).start);
  }
  function leave({ relatedTarget }: FocusEvent) {
    const isElsewhere = relatedTarget instanceof Element && !relatedTarget.closest('.origin');
    if (isElsewhere && !lane.current?.contains(relatedTarget)) setWanted(undefined);
  }

  return (
    <div class={`track ${kind}`}>
      <span class="track-name">{name}</span>
      <div
        ref={lane}
        class="lane"
        role="toolbar"
        aria-label={`${name} track`}
        onPointerDown={press}
        onKeyDown={step}
        onFocusOut={leave}
      >
        {children}
        {blocksIn(items, view, { apart: current }).map((block) => {
          const [item, seen] = [items[block.first] as Each, isInView(block, view) ? partIn(block, view) : block];
          const isOne = block.first === block.last;
          const text = isOne ? item.name : `${(block.last - block.first + 1).toLocaleString()} items`;
          const label = `${text}, ${formatSpan(block)}`;
          return (
            <button
              key={block.first}
              type="button"
              class={`item ${isOne ? (item.status ?? '') : 'many'}`}
              style={placed(seen, view)}
              tabIndex={block.first === current ? 0 : -1}
              title={label}
              aria-label={label}
              aria-current={isOne && item === picked}
              onClick={(event) => pick(event, block)}
            >
              {(seen.end - seen.start) * view.scale >= LEAST_NAMED_PIXELS && <span>{text}</span>}
            </button>
          );
        })}
      </div>
    </div>
  );
}
