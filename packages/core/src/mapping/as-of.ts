import { CutlogError } from '../errors.js';
import type { Ticks } from '../time/ticks.js';
import { ClipIndex, type UncutSpan } from '../timeline/clip-index.js';
import type { Range } from '../timeline/ops.js';
import { merged } from '../timeline/ranges.js';
import type { Clip, Timeline } from '../timeline/timeline.js';
import { type Found, useOf } from './material.js';
import { inFilesOf } from './relinked.js';
import { UseMap } from './use-map.js';

export function notHeld(field: string): CutlogError {
  return new CutlogError('CONFLICT', `${field} names material that this branch does not hold`, {
    hint: '`asOf` must name a record made from the same source',
    details: { field },
  });
}

/** The spans in order, with those that touch made one. */
function joined(spans: readonly UncutSpan[]): UncutSpan[] {
  const result: UncutSpan[] = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else result.push({ from, to });
  }
  return result;
}

/** Carries ticks of an earlier timeline to where the same material now lies. */
export class AsOf {
  private readonly earlier: Timeline;
  readonly #then: ClipIndex;
  readonly #now: ClipIndex;
  #map: UseMap | undefined;

  constructor(
    earlier: Timeline,
    private readonly later: Timeline,
  ) {
    this.earlier = inFilesOf(earlier, later);
    this.#then = ClipIndex.of(this.earlier.clips);
    this.#now = ClipIndex.of(later.clips);
  }

  /** Whatever still plays of the range, piece by piece, wherever it has gone. Undefined if none of it is held. */
  pieces(range: Range): Range[] | undefined {
    if (this.earlier === this.later) return [range];
    const places = [...this.#find(range), ...this.#frozen(range)];
    return places.length === 0 ? undefined : merged(places.map((found) => this.#now.rangeOf(found)));
  }

  /** Whether some of the range's material now plays outside `mapped`, as after a reordering. */
  strays(range: Range, mapped: readonly Range[]): boolean {
    if (this.earlier === this.later) return false;
    const spans = mapped.map((part) => this.#now.spanOf(part));
    const isInside = (found: Found) => spans.some(({ from, to }) => found.from >= from && found.to <= to);
    return this.#find(range).some((found) => !found.clip.hidden && !isInside(found));
  }

  /** Whatever has been removed of the range since. */
  removed(range: Range): Range[] {
    return [...this.#find(range), ...this.#frozen(range)].flatMap((found) =>
      found.clip.hidden ? [this.#now.rangeOf(found)] : [],
    );
  }

  /** The range between the same two ends. An end that is left out takes in everything on its side. */
  range(ends: Partial<Range>, field: string): Range {
    const [span, other] = this.#spans(ends, field) as [UncutSpan, UncutSpan?];
    if (!other) return this.#now.rangeOf(span);
    throw new CutlogError('CONFLICT', `A \`reverse\` has split the material that ${field} names`, {
      hint: 'Give the times on the present timeline, without `asOf`, or split the range where the `reverse` begins or ends',
      details: { field },
    });
  }

  /** As `range`, but in several parts where a `reverse` has split it, and with the frames of it that have been frozen. */
  parts(ends: Partial<Range>, field: string): Range[] {
    const frozen = this.#frozen({ start: ends.start ?? 0, end: ends.end ?? this.#then.length });
    return joined([...this.#spans(ends, field), ...frozen]).map((span) => this.#now.rangeOf(span));
  }

  /** Whether the material of a tick now plays in the other direction. */
  isReversed(tick: Ticks): boolean {
    return this.earlier !== this.later && Boolean(this.#find({ start: tick, end: tick + 1 })[0]?.isReversed);
  }

  #spans({ start, end }: Partial<Range>, field: string): UncutSpan[] {
    const first = start === undefined ? undefined : this.#place(start, field);
    const last = end === undefined ? undefined : this.#place(end - 1, field);
    const reversed = this.#reversed({ start, end });
    if (reversed) return reversed;
    const [from, to] = [first?.from ?? 0, last?.to ?? this.#now.whole.to];
    if (from > to || (from === to && start !== undefined && end !== undefined && this.#reordered(start, end - 1))) {
      throw new CutlogError('CONFLICT', `The two ends of ${field} have been reordered since \`asOf\``, {
        hint: 'Give the times on the present timeline, without `asOf`, or split the range',
        details: { field },
      });
    }
    return [{ from, to }];
  }

  /** Each tick at which the material of a tick now plays. */
  ticks(tick: Ticks): Ticks[] {
    const shown = this.#find({ start: tick, end: tick + 1 }).filter(({ clip }) => !clip.hidden);
    const firstOfTake = new Map(shown.toReversed().map((found) => [found.clip.take, found]));
    return [...firstOfTake.values()]
      .map(({ clip, position, from }) => Math.min(from, position + clip.length - 1))
      .map((from) => this.#now.rangeOf({ from, to: from }).start)
      .sort((a, b) => a - b);
  }

  #material(range: Range): Clip[] {
    return this.#then.within(this.#then.spanOf(range)).filter(({ hidden }) => !hidden);
  }

  #find(range: Range): Found[] {
    return this.#material(range).flatMap((clip) => this.#placesOf(clip));
  }

  #placesOf(clip: Clip): Found[] {
    this.#map ??= new UseMap(this.earlier, this.later);
    return [...this.#map.find(clip), ...this.#map.findBlended(clip)];
  }

  #frozen(range: Range): Found[] {
    if (this.earlier === this.later) return [];
    this.#map ??= new UseMap(this.earlier, this.later);
    const map = this.#map;
    return this.#material(range).flatMap((clip) => map.findFrozen(clip));
  }

  /** The span of the present uncut timeline that holds the material of one tick. */
  #place(tick: Ticks, field: string): UncutSpan {
    if (this.earlier === this.later) return this.#now.spanOf({ start: tick, end: tick + 1 });
    const found = this.#find({ start: tick, end: tick + 1 });
    const original = found.filter(({ clip }) => clip.take === found[0]?.clip.take);
    const [first, last] = [original[0], original.at(-1)];
    if (first && last) return { from: first.from, to: last.to };
    throw notHeld(field);
  }

  /**
   * Where a range lies that a `reverse` has reached: its ends no longer tell, so it is all its material, with whatever
   * has been added amid that. Undefined if none has reached it.
   */
  #reversed({ start, end }: Partial<Range>): UncutSpan[] | undefined {
    if (this.earlier === this.later) return undefined;
    const [own, whole] = [this.#then.spanOf({ start: start ?? 0, end: end ?? this.#then.length }), this.#then.whole];
    const [from, to] = [start === undefined ? 0 : own.from, end === undefined ? whole.to : own.to];
    const placesIn = (span: UncutSpan) =>
      this.#then.within(span).flatMap((clip) => {
        const found = this.#placesOf(clip);
        return found.filter((place) => useOf(place.clip) === useOf((found[0] as Found).clip));
      });
    const inside = placesIn({ from, to });
    if (!inside.some(({ isReversed }) => isReversed)) return undefined;
    const outside = joined([...placesIn({ from: 0, to: from }), ...placesIn({ from: to, to: whole.to })]);
    const isFree = (gap: UncutSpan) => !outside.some((other) => other.from < gap.to && other.to > gap.from);
    const spans = joined(inside);
    const gaps = [...spans, { from: this.#now.whole.to }].map((next, index) => ({
      from: spans[index - 1]?.to ?? 0,
      to: next.from,
    }));
    const reached = gaps.slice(start === undefined ? 0 : 1, end === undefined ? undefined : -1);
    return joined([...spans, ...reached.filter(isFree)]);
  }

  #reordered(first: Ticks, last: Ticks): boolean {
    return this.#place(last, '').from < this.#place(first, '').from;
  }
}
