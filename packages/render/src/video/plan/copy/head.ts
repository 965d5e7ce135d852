import type { Ticks } from '#core';
import type { GopSpan, Packets } from './copyable-track.js';

/** Fewer frames than this do not repay the keyframe, and often the process, that must follow them. */
const SHORTEST_HEAD = 8;

/**
 * As much of a span as can be copied when at most `room` of its ticks are played. No frame refers to a later packet,
 * so its first packets can stand alone wherever they are exactly its first frames.
 */
export function headOf(span: GopSpan & Packets, room: Ticks): (GopSpan & Packets) | undefined {
  if (span.frames < room) return span;
  const shown = span.order.toSorted((a, b) => a - b);
  let [packets, frames, latest, groupStart] = [0, 0, 0, 0];
  for (const [row, place] of span.order.entries()) {
    latest = Math.max(latest, place);
    if (latest >= room) break;
    if (latest !== shown[row]) continue;
    const left = room - (latest + 1);
    // Players differ on how long a file's last frames last, so a clip ends with a frame at every tick.
    const isSteady = latest - (shown[groupStart] ?? 0) === row - groupStart;
    // A lone encoded frame could stand before another chunk, and H.264 forbids two IDR frames in a row with one id.
    if (left > 1) [packets, frames] = [row + 1, Math.min(shown[row + 1] ?? span.frames, room - 2)];
    else if (left === 0 && isSteady) [packets, frames] = [row + 1, room];
    groupStart = row + 1;
  }
  if (frames < Math.min(SHORTEST_HEAD, span.frames)) return undefined;
  const first = (values: number[]) => values.slice(0, packets);
  return { ...span, frames, positions: first(span.positions), sizes: first(span.sizes), order: first(span.order) };
}
