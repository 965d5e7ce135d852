import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Pairing } from '#sdk';
import { formatSpan } from '../format.js';
import { useKeys } from '../keys.js';
import { across, type Difference, differencesIn, KINDS, type Side, sideOf } from '../player/pairing.js';
import type { Transport } from '../player/transport.js';
import { blocksIn, partIn, placed, px, type Viewport } from './viewport.js';

/** Each button's share of the list, so that those out of view need not be drawn. */
const BUTTON_PIXELS = 190;
const MOST_DRAWN = 16;

/** The differences of one side, on its clips. */
export function Marks({ pairing, side, view }: { pairing: Pairing; side: Side; view: Viewport }) {
  return (
    <div aria-hidden="true">
      {KINDS.filter((kind) => sideOf(kind) === side).flatMap((kind) =>
        blocksIn(pairing[kind], view).map((block) => (
          <span key={kind + block.first} class={`mark ${kind}`} style={placed(partIn(block, view), view)} />
        )),
      )}
    </div>
  );
}

/** In the order in which they come on B, where `at` is their time. */
function inOrder(pairing: Pairing): (Difference & { at: number })[] {
  const onB = ({ side, start }: Difference) => (side === 'b' ? start : across(pairing.links, side, start).time);
  return differencesIn(pairing)
    .map((difference) => ({ ...difference, at: onB(difference) }))
    .sort((one, other) => one.at - other.at);
}

/** A button for every difference, in one line that scrolls, and keys for the next and the previous. */
export function Differences({ pairing, transport }: { pairing: Pairing; transport: Transport }) {
  const all = useMemo(() => inOrder(pairing), [pairing]);
  const list = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const [visited, setVisited] = useState<{ pairing: Pairing; index: number; time: number }>();
  const current = visited?.pairing === pairing ? visited.index : undefined;
  useLayoutEffect(() => {
    const button = list.current?.querySelector<HTMLElement>('[aria-current="true"]');
    if (!list.current || !button) return;
    const { scrollLeft, clientWidth } = list.current;
    const left = (current ?? 0) * BUTTON_PIXELS;
    list.current.scrollLeft = Math.min(left, Math.max(scrollLeft, left + BUTTON_PIXELS - clientWidth));
    if (list.current.contains(document.activeElement)) button.focus({ preventScroll: true });
  }, [current]);

  function visit(index: number) {
    const difference = all[index];
    if (!difference) return;
    transport.seek(difference.side, difference.start);
    setVisited({ pairing, index, time: transport.time });
  }
  /** Several may lie at one time, so a playhead that has stayed goes on from the last one visited. */
  function go(by: 1 | -1) {
    const { time } = transport.at('b');
    if (current !== undefined && visited?.time === transport.time) visit(current + by);
    else visit(by > 0 ? all.findIndex(({ at }) => at >= time) : all.findLastIndex(({ at }) => at <= time));
  }
  function step(event: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    visit((current ?? 0) + by);
  }
  useKeys({ d: ({ shiftKey }) => go(shiftKey ? -1 : 1) });

  const first = Math.floor(scrolled / BUTTON_PIXELS);
  const isDrawn = (index: number) => index === (current ?? 0) || (index >= first && index < first + MOST_DRAWN);
  return (
    <>
      {all.length > 1 && (
        <div class="stepper">
          <button
            type="button"
            aria-label="Previous difference"
            title="Previous difference (Shift+D)"
            onClick={() => go(-1)}
          >
            ‹
          </button>
          <span>{`${current === undefined ? '–' : (current + 1).toLocaleString()} of ${all.length.toLocaleString()}`}</span>
          <button type="button" aria-label="Next difference" title="Next difference (D)" onClick={() => go(1)}>
            ›
          </button>
        </div>
      )}
      <div
        ref={list}
        class="differences"
        role="toolbar"
        aria-label="Differences"
        onKeyDown={step}
        onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollLeft)}
      >
        <div style={{ width: px(all.length * BUTTON_PIXELS) }}>
          {all.flatMap((difference, index) =>
            isDrawn(index) ? (
              <button
                key={index}
                type="button"
                class={difference.kind}
                style={{ left: px(index * BUTTON_PIXELS), width: px(BUTTON_PIXELS - 4) }}
                tabIndex={index === (current ?? 0) ? 0 : -1}
                aria-current={index === current}
                onClick={() => visit(index)}
              >
                {difference.kind} <span>{formatSpan(difference)}</span>
              </button>
            ) : (
              []
            ),
          )}
        </div>
      </div>
    </>
  );
}
