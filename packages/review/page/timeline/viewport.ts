import type { Span } from '#sdk';
import { clamp } from '../clamp.js';

/** Anything narrower is drawn together with its neighbours. */
const LEAST_PIXELS = 4;

/** What is drawn: a span of seconds, and how many pixels each of them takes. */
export interface Viewport extends Span {
  scale: number;
}

/** One item, or a run of those that are too thin to tell apart. `first` and `last` are their indexes. */
export interface Block extends Span {
  first: number;
  last: number;
}

export const px = (pixels: number) => `${pixels}px`;

/** The style that puts an element over a span. */
export const placed = ({ start, end }: Span, { scale }: Viewport) => ({
  left: px(start * scale),
  width: px((end - start) * scale),
});

export const isInView = ({ start, end }: Span, view: Span) => end >= view.start && start <= view.end;

/** The part of a span that is in view. Drawing only that keeps a long clip's name in sight. */
export function partIn(span: Span, view: Span): Span {
  const start = Math.max(span.start, view.start);
  return { start, end: Math.max(start, Math.min(span.end, view.end)) };
}

/** The items in view, which are in the order of their starts. The one at the index `apart` is always a block of its own. */
export function blocksIn(items: readonly Span[], view: Viewport, { apart = -1, pixels = LEAST_PIXELS } = {}): Block[] {
  const least = pixels / view.scale;
  const blocks: Block[] = [];
  let open: Block | undefined;
  items.forEach((item, index) => {
    if (index !== apart && !isInView(item, view)) return;
    const merges = index !== apart && item.end - item.start < least;
    if (merges && open && item.start - open.end < least) {
      Object.assign(open, { end: Math.max(open.end, item.end), last: index });
      return;
    }
    blocks.push({ start: item.start, end: item.end, first: index, last: index });
    open = merges ? blocks.at(-1) : undefined;
  });
  return blocks;
}

/** The index of the block's item that begins last, but not after a time. */
export function indexAt(items: readonly Span[], { first, last }: Block, time: number): number {
  return clamp(
    items.findLastIndex(({ start }) => start <= time),
    first,
    last,
  );
}

/** A length in seconds that takes from `pixels` to twice that. It is a power of two, so a small zoom keeps it. */
export const stepFor = (pixels: number, { scale }: Viewport) => 2 ** Math.ceil(Math.log2(pixels / scale));

/** The spans of a length, counted from 0, that reach into another. */
export function tilesIn({ start, end }: Span, length: number): Span[] {
  const first = Math.floor(start / length);
  return Array.from({ length: Math.max(0, Math.ceil(end / length) - first) }, (_, index) => ({
    start: (first + index) * length,
    end: (first + index + 1) * length,
  }));
}
