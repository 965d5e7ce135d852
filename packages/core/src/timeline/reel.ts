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

const reels = new WeakMap<readonly Clip[], Reel>();

/** Converts between ticks, which count only what plays, and positions on the reel, which count everything. */
export class Reel {
  readonly #clips: readonly Clip[];
  readonly #ticks: number[] = [0];
  readonly #positions: number[] = [0];

  private constructor(clips: readonly Clip[]) {
    this.#clips = clips;
    let [tick, position] = [0, 0];
    for (const { hidden, length } of clips) {
      tick += hidden ? 0 : length;
      position += length;
      this.#ticks.push(tick);
      this.#positions.push(position);
    }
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
    const parts: Clip[] = [];
    for (let index = this.#indexAt(from); from < to && this.positionOf(index) < to; index++) {
      const clip = this.#clips[index];
      if (!clip) break;
      const offset = this.positionOf(index);
      const whole = from <= offset && offset + clip.length <= to;
      parts.push(whole ? clip : slice(clip, Math.max(from - offset, 0), Math.min(to - offset, clip.length)));
    }
    return parts;
  }

  /** All the clips, with those in each span replaced. The spans are in order and do not overlap. */
  replace(spans: readonly ReelSpan[], change: (inside: Clip[]) => Clip[]): Clip[] {
    const clips: Clip[] = [];
    let done = 0;
    for (const span of spans) {
      for (const clip of this.within({ from: done, to: span.from })) clips.push(clip);
      for (const clip of change(this.within(span))) clips.push(clip);
      done = span.to;
    }
    return clips.concat(this.within({ from: done, to: this.whole.to }));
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
