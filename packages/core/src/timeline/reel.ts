import { Ratio } from '../time/ratio.js';
import type { Ticks } from './media.js';
import type { Range } from './ops.js';
import type { Clip } from './timeline.js';

/** A half-open span of the reel: every clip laid end to end, the removed ones too. */
export interface ReelSpan {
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

/** `concat` copies far faster than `flat`, but takes only so many arguments. */
const FEW_RUNS = 1000;

const reels = new WeakMap<readonly Clip[], Reel>();

/** Converts between ticks, which count only what plays, and positions on the reel, which count everything. */
export class Reel {
  readonly #clips: readonly Clip[];
  readonly #ticks: number[];
  readonly #positions: number[];

  private constructor(clips: readonly Clip[]) {
    const [ticks, positions] = [new Array<number>(clips.length + 1), new Array<number>(clips.length + 1)];
    let tick = 0;
    let position = 0;
    // A batch builds a reel for each of its edits, so this loop is kept plain.
    for (let index = 0; index <= clips.length; index++) {
      ticks[index] = tick;
      positions[index] = position;
      const clip = clips[index];
      if (!clip) break;
      if (!clip.hidden) tick += clip.length;
      position += clip.length;
    }
    this.#clips = clips;
    this.#ticks = ticks;
    this.#positions = positions;
  }

  static of(clips: readonly Clip[]): Reel {
    const reel = reels.get(clips) ?? new Reel(clips);
    reels.set(clips, reel);
    return reel;
  }

  get length(): Ticks {
    return this.tickOf(this.#clips.length);
  }

  get whole(): ReelSpan {
    return { from: 0, to: this.positionOf(this.#clips.length) };
  }

  tickOf(index: number): Ticks {
    return this.#ticks[index] ?? 0;
  }

  positionOf(index: number): number {
    return this.#positions[index] ?? 0;
  }

  spanOf({ start, end, removedBefore = 0, removedAfter = 0 }: Range): ReelSpan {
    return { from: this.#startOf(start) - removedBefore, to: this.#endOf(end) + removedAfter };
  }

  rangeOf({ from, to }: ReelSpan): Range {
    const [start, end] = [this.#tickAt(from), this.#tickAt(to)];
    const [removedBefore, removedAfter] = [this.#startOf(start) - from, to - this.#endOf(end)];
    return { start, end, ...(removedBefore > 0 && { removedBefore }), ...(removedAfter > 0 && { removedAfter }) };
  }

  /** The parts of the clips that lie in the span. */
  within({ from, to }: ReelSpan): Clip[] {
    if (from >= to) return [];
    const first = this.#indexAt(from);
    const parts = this.#clips.slice(
      first,
      firstIndex(this.#clips.length, (index) => this.positionOf(index) >= to),
    );
    for (const end of parts.length === 0 ? [] : [0, parts.length - 1]) {
      const [clip, offset] = [this.#clips[first + end] as Clip, this.positionOf(first + end)];
      parts[end] = slice(clip, Math.max(from - offset, 0), Math.min(to - offset, clip.length));
    }
    return parts;
  }

  /** All the clips, with those in each span replaced. The spans are in order and do not overlap. */
  replace(spans: readonly ReelSpan[], change: (inside: Clip[]) => Clip[]): Clip[] {
    const runs: Clip[][] = [];
    let done = 0;
    for (const span of spans) {
      runs.push(this.within({ from: done, to: span.from }), change(this.within(span)));
      done = span.to;
    }
    runs.push(this.within({ from: done, to: this.whole.to }));
    return runs.length > FEW_RUNS ? runs.flat() : ([] as Clip[]).concat(...runs);
  }

  #indexAt(position: number): number {
    return firstIndex(this.#clips.length, (index) => this.positionOf(index + 1) > position);
  }

  #tickAt(position: number): Ticks {
    const index = this.#indexAt(position);
    return this.tickOf(index) + (this.#clips[index]?.hidden ? 0 : position - this.positionOf(index));
  }

  /** Where the tick begins, past any removed material before it. */
  #startOf(tick: Ticks): number {
    const index = firstIndex(this.#clips.length, (candidate) => this.tickOf(candidate + 1) > tick);
    return this.positionOf(index) + tick - this.tickOf(index);
  }

  /** Where the tick before ends, short of any removed material after it. */
  #endOf(tick: Ticks): number {
    const index = firstIndex(this.#clips.length, (candidate) => this.tickOf(candidate + 1) >= tick);
    return this.positionOf(index) + tick - this.tickOf(index);
  }
}
