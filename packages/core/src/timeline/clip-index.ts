import { Ratio } from '../time/ratio.js';
import type { Ticks } from '../time/ticks.js';
import { type Checkpoint, checkpointsOf, type Edge, edgeAfter, ORIGIN, updateCheckpoints } from './checkpoints.js';
import type { Range } from './ops.js';
import type { Clip } from './timeline.js';

/** A half-open span of the uncut timeline: every clip laid end to end, the removed ones too. */
export interface UncutSpan {
  from: number;
  to: number;
}

/** The first index in `0..count` for which `passes` holds, given that it holds for all later ones. */
export function firstIndex(count: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function sourceAt(clip: Clip, tick: Ticks): Ratio {
  return Ratio.add(clip.at, Ratio.mul(clip.perTick, [tick, 1]));
}

/** The first tick of the clip that shows `position` or something later. */
export function tickAt(clip: Clip, position: Ratio): Ticks {
  const tick = Ratio.ceil(Ratio.div(Ratio.sub(position, clip.at), clip.perTick));
  return Math.min(Math.max(tick, 0), clip.length);
}

export function slice(clip: Clip, start: Ticks, end: Ticks): Clip {
  if (start === 0 && end === clip.length) return clip;
  const at = sourceAt(clip, start);
  const to = end === clip.length ? clip.to : sourceAt(clip, end);
  return { ...clip, from: start === 0 ? clip.from : at, to, at, length: end - start };
}

/** `toSpliced` copies only once, but takes only so many arguments. */
const FEW_CLIPS = 1000;

/** Holds checkpoints, not indexes: an index refers to its key, which would keep every list of a batch from minor GCs. */
const known = new WeakMap<readonly Clip[], readonly Checkpoint[]>();

/** Converts between ticks, which count only what plays, and positions on the uncut timeline, which count everything. */
export class ClipIndex {
  readonly #clips: readonly Clip[];
  readonly checkpoints: readonly Checkpoint[];
  readonly #end: Checkpoint;

  private constructor(clips: readonly Clip[], checkpoints: readonly Checkpoint[]) {
    this.#clips = clips;
    this.checkpoints = checkpoints;
    this.#end = checkpoints.at(-1) ?? ORIGIN;
  }

  static of(clips: readonly Clip[]): ClipIndex {
    const checkpoints = known.get(clips) ?? checkpointsOf(clips);
    known.set(clips, checkpoints);
    return new ClipIndex(clips, checkpoints);
  }

  get length(): Ticks {
    return this.#end.tick;
  }

  get whole(): UncutSpan {
    return { from: 0, to: this.#end.position };
  }

  tickOf(index: number): Ticks {
    return this.#lastEdge((edge) => edge.index <= index).tick;
  }

  positionOf(index: number): number {
    return this.#lastEdge((edge) => edge.index <= index).position;
  }

  spanOf({ start, end, removedBefore = 0, removedAfter = 0 }: Range): UncutSpan {
    return { from: this.#startOf(start) - removedBefore, to: this.#endOf(end) + removedAfter };
  }

  rangeOf({ from, to }: UncutSpan): Range {
    const [start, end] = [this.#tickAt(from), this.#tickAt(to)];
    const [removedBefore, removedAfter] = [this.#startOf(start) - from, to - this.#endOf(end)];
    return { start, end, ...(removedBefore > 0 && { removedBefore }), ...(removedAfter > 0 && { removedAfter }) };
  }

  /** The parts of the clips that lie in the span. */
  within({ from, to }: UncutSpan): Clip[] {
    if (Math.max(from, 0) >= to) return [];
    const [first, last] = [this.#edgeAt(from), this.#lastEdge(({ position }) => position < to)];
    const parts = this.#clips.slice(first.index, last.index + 1);
    for (const { index, position } of [first, last]) {
      const clip = this.#clips[index];
      if (clip)
        parts[index - first.index] = slice(clip, Math.max(from - position, 0), Math.min(to - position, clip.length));
    }
    return parts;
  }

  /**
   * All the clips, with those in each span replaced. The spans are in order and do not overlap.
   * `inPlace` may change the list itself, and so is only for one that nothing else holds. It spoils this index.
   */
  replace(spans: readonly UncutSpan[], change: (inside: Clip[]) => Clip[], inPlace = false): Clip[] {
    const first = this.#edgeAt(spans[0]?.from ?? 0);
    const runs: Clip[][] = [];
    let done = first.position;
    for (const span of spans) {
      runs.push(this.within({ from: done, to: span.from }), change(this.within(span)));
      done = span.to;
    }
    const last = this.#edgeAt(done);
    const split = last.position < done && this.#clips[last.index];
    const end = split ? edgeAfter(last, split) : last;
    runs.push(this.within({ from: done, to: end.position }));

    const between = runs.flat();
    let clips = this.#clips as Clip[];
    if (between.length > FEW_CLIPS) clips = clips.slice(0, first.index).concat(between, clips.slice(end.index));
    else if (inPlace) clips.splice(first.index, end.index - first.index, ...between);
    else clips = clips.toSpliced(first.index, end.index - first.index, ...between);
    // So that each edit of a batch walks only the clips that it changes.
    known.set(clips, updateCheckpoints(this.checkpoints, first.index, end.index, clips));
    return clips;
  }

  /** The last edge for which `holds` does, given that it does for all earlier ones; or else the first. */
  #lastEdge(holds: (edge: Edge) => boolean): Edge {
    const checkpoints = this.checkpoints;
    let edge: Edge =
      checkpoints[firstIndex(checkpoints.length, (index) => !holds(checkpoints[index] as Checkpoint)) - 1] ?? ORIGIN;
    for (let clip = this.#clips[edge.index]; clip; clip = this.#clips[edge.index]) {
      const next = edgeAfter(edge, clip);
      if (!holds(next)) break;
      edge = next;
    }
    return edge;
  }

  /** The edge before the clip that holds the position. */
  #edgeAt(position: number): Edge {
    return this.#lastEdge((edge) => edge.position <= position);
  }

  #tickAt(position: number): Ticks {
    const edge = this.#edgeAt(position);
    return edge.tick + (this.#clips[edge.index]?.hidden ? 0 : position - edge.position);
  }

  /** Where the tick begins, past any removed material before it. */
  #startOf(tick: Ticks): number {
    const edge = this.#lastEdge((candidate) => candidate.tick <= tick);
    return edge.position + tick - edge.tick;
  }

  /** Where the tick before ends, short of any removed material after it. */
  #endOf(tick: Ticks): number {
    const edge = this.#lastEdge((candidate) => candidate.tick < tick);
    return edge.position + tick - edge.tick;
  }
}
