import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../clamp.js';
import type { Transport } from '../player/transport.js';
import type { Viewport } from './viewport.js';

/** Pixels to a second: at this, a frame is wide enough to aim at. */
const MOST_SCALE = 600;
/** Browsers lay out nothing much wider. */
const MOST_PIXELS = 16_000_000;
const WHEEL_PIXELS_TO_DOUBLE = 120;
const PIXELS_IN_LINE = 30;
/** The share of the view that lies before a playhead that it has gone after. */
const LEAD_IN = 0.1;

export interface Zoom {
  /** The element that scrolls, and one in it that is as wide as the tracks' names. */
  scroller: RefObject<HTMLDivElement | null>;
  names: RefObject<HTMLSpanElement | null>;
  view: Viewport;
  /** Not while it is in a closed tab. */
  isShown: boolean;
  fits: boolean;
  isClosest: boolean;
  /** About the playhead if that is in view, and else about the middle. */
  by(factor: number): void;
}

/** It is changed in place: several events may come before a redraw, and each goes on from the last. */
interface State {
  width: number;
  /** 0 fits, whatever the width. */
  scale: number;
  start: number;
  duration: number;
  /** The element has yet to be scrolled to `start`. */
  hasMoved: boolean;
}

/** The zoom stays with the player from one record to the next. */
const states = new WeakMap<Transport, State>();

/** Calls back with each pinch or Ctrl-wheel: how much it magnifies, and about which place in the window. */
function onPinch(element: HTMLElement, pinched: (factor: number, x: number) => void, signal: AbortSignal): void {
  const wheeled = (event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_IN_LINE);
    pinched(2 ** clamp(-pixels / WHEEL_PIXELS_TO_DOUBLE, -1, 1), event.clientX);
  };
  let spread = 0;
  const touched = (event: TouchEvent) => {
    const [one, other] = [event.touches[0], event.touches[1]];
    if (!one || !other) return;
    event.preventDefault();
    const now = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    if (event.type === 'touchmove' && spread > 0) pinched(now / spread, (one.clientX + other.clientX) / 2);
    spread = now;
  };
  const options = { passive: false, signal };
  element.addEventListener('wheel', wheeled, options);
  element.addEventListener('touchstart', touched, options);
  element.addEventListener('touchmove', touched, options);
}

/** The part of `duration` seconds that is in view. The browser scrolls it, and it goes after a playhead that leaves it. */
export function useZoom(duration: number, transport: Transport): Zoom {
  const [scroller, names] = [useRef<HTMLDivElement>(null), useRef<HTMLSpanElement>(null)];
  const [, redraw] = useState({});
  const state = states.get(transport) ?? { width: 1, scale: 0, start: 0, duration, hasMoved: false };
  states.set(transport, state);
  if (state.duration !== duration) Object.assign(state, { duration, hasMoved: true });

  const fitting = () => state.width / (state.duration || 1);
  const closest = () => Math.max(fitting(), Math.min(MOST_SCALE, MOST_PIXELS / state.duration));
  const viewNow = (): Viewport => {
    const scale = clamp(state.scale, fitting(), closest());
    const start = clamp(state.start, 0, state.duration - state.width / scale);
    return { start, end: start + state.width / scale, scale };
  };
  const move = (to: Partial<State>) => redraw({ ...Object.assign(state, to, { hasMoved: true }) });
  const zoomAbout = (factor: number, time: number) => {
    const view = viewNow();
    const scale = clamp(view.scale * factor, fitting(), closest());
    move({ scale: scale > fitting() ? scale : 0, start: time - ((time - view.start) * view.scale) / scale });
  };

  useLayoutEffect(() => {
    const [element, name] = [scroller.current, names.current];
    if (!element || !name) return;
    const unwanted = new AbortController();
    const measure = () => move({ width: Math.max(1, element.clientWidth - name.offsetWidth) });
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(element);
    measure();
    const scrolled = () => {
      const { start, scale } = viewNow();
      if (state.hasMoved || element.clientWidth === 0 || Math.abs(element.scrollLeft - start * scale) < 1) return;
      state.start = element.scrollLeft / scale;
      redraw({});
    };
    element.addEventListener('scroll', scrolled, { signal: unwanted.signal });
    const pinched = (factor: number, x: number) => {
      const { start, scale } = viewNow();
      zoomAbout(factor, start + Math.max(0, x - name.getBoundingClientRect().right) / scale);
    };
    onPinch(element, pinched, unwanted.signal);
    let last = transport.time;
    const unsubscribe = transport.listen(() => {
      const [{ start, end }, { time, speed }, before] = [viewNow(), transport, last];
      last = time;
      const isOut = (moment: number) => moment < start || moment >= end;
      // Whoever scrolls away from a running playhead wants to look there.
      const wasLeft = speed !== 0 && isOut(before) && Math.abs(time - before) < Math.abs(speed);
      if (time === before || !isOut(time) || wasLeft) return;
      const latest = transport.durationOf(transport.lead) - (end - start) * (1 - LEAD_IN);
      move({ start: Math.min(latest, time - (end - start) * (speed < 0 ? 1 - LEAD_IN : LEAD_IN)) });
    });
    return () => {
      unwanted.abort();
      observer.disconnect();
      unsubscribe();
    };
  }, [transport]);

  const view = viewNow();
  useLayoutEffect(() => {
    if (scroller.current && state.hasMoved) scroller.current.scrollLeft = view.start * view.scale;
    state.hasMoved = false;
  });

  return {
    scroller,
    names,
    view,
    isShown: state.width > 1,
    fits: view.scale <= fitting(),
    isClosest: view.scale >= closest(),
    by(factor) {
      const [{ start, end }, { time }] = [viewNow(), transport];
      zoomAbout(factor, time >= start && time <= end ? time : (start + end) / 2);
    },
  };
}
