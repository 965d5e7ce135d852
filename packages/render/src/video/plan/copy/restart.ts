import type { GopSpan, Packets } from './copyable-track.js';

/** A span as it is copied after anything but the span before it: without its leading frames, which refer to that one. */
export function restarted(span: GopSpan & Packets): GopSpan & Packets {
  const { leading = 0, restart = [], order, patches } = span;
  if (leading === 0 && restart.length === 0) return span;
  const [keyframe = 0] = order;
  const rest = <Value>(values: Value[]) => values.toSpliced(1, leading);
  const first = [...(patches[0] ?? []), ...restart].sort(([a], [b]) => a - b);
  return {
    tick: span.tick + keyframe,
    frames: span.frames - keyframe,
    positions: rest(span.positions),
    sizes: rest(span.sizes),
    order: rest(order).map((place) => place - keyframe),
    setsAt: span.setsAt,
    patches: { ...rest(order.map((_, row) => (row === 0 ? first : (patches[row] ?? [])))) },
  };
}
