import { Ratio } from '../time/ratio.js';
import type { Ticks } from '../time/ticks.js';
import { type Checkpoint, memoizeByClips } from '../timeline/checkpoints.js';
import { ClipIndex, firstIndex, tickAt, type UncutSpan } from '../timeline/clip-index.js';
import { isTransition, layerOf } from '../timeline/layers.js';
import type { SourceRange } from '../timeline/ops.js';
import { forwardTake, originalTake, reversedRange } from '../timeline/reversed.js';
import type { Clip, Timeline } from '../timeline/timeline.js';
import { isInOtherFiles } from './relinked.js';

/** Where some material lies on the uncut timeline. The span is empty where a fast clip steps over all of it. */
export interface Found extends UncutSpan {
  clip: Clip;
  /** Where the clip itself begins on the uncut timeline. */
  position: number;
  /** It plays in the other direction there. */
  isReversed?: boolean;
}

interface Entry {
  clip: Clip;
  position: number;
}

/** A take, then the take of which it is a copy, and so on. */
export function lineage(take: string): string[] {
  const parts = take.split('/');
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('/'));
}

/** Names one use of a source. A take does not: of repeated material, it is the first to play that keeps its take. */
export const useOf = ({ take, repeats = [] }: Clip) => [originalTake(take), ...repeats].join('/');

export const repeatsLast = (a: Found, b: Found) => (a.clip.repeats?.length ?? 0) - (b.clip.repeats?.length ?? 0);

/** Up to this many look-ups, going through the clips costs less than sorting them. */
const SCANS = 8;

/** For each take in a block of clips, a range that covers all that the block holds of it. */
const extentsIn = memoizeByClips((block) => {
  const extents = new Map<string, SourceRange & { sourceLength: Ticks }>();
  for (const { take, from, to, media } of block) {
    const known = extents.get(take) ?? { from, to };
    extents.set(take, {
      take,
      from: Ratio.min(known.from, from),
      to: Ratio.max(known.to, to),
      sourceLength: media.length,
    });
  }
  return extents;
});

const hasFrozen = memoizeByClips((block) => block.some(({ media }) => media.frozen));

/** Each take, with the length of its source. */
function takesOf(clips: readonly Clip[]): Map<string, Ticks> {
  const takes = new Map<string, Ticks>();
  for (const { block } of ClipIndex.of(clips).checkpoints) {
    for (const { take, sourceLength } of extentsIn(block).values()) takes.set(take, sourceLength);
  }
  return takes;
}

const runsForwards = (take: string) => forwardTake(take) === take;

/** Each clip of a block, with where it begins, given where the block ends. */
function entriesIn({ block, position: end }: Checkpoint): Entry[] {
  let position = block.reduce((start, { length }) => start - length, end);
  return block.map((clip) => {
    position += clip.length;
    return { clip, position: position - clip.length };
  });
}

const inSourceOrder = (a: Entry, b: Entry) => Ratio.compare(a.clip.from, b.clip.from);
const overlaps = (a: SourceRange, b: SourceRange) => Ratio.compare(a.to, b.from) > 0 && Ratio.compare(a.from, b.to) < 0;

const INSTANT: Ratio = [1, 1024];

/** A relinked file may end a few frames sooner. What lay beyond that is found at its very end. */
export function insideFile(range: SourceRange, length: Ticks): SourceRange {
  const end = Ratio.of(length);
  if (Ratio.compare(range.from, end) >= 0) return { ...range, from: Ratio.sub(end, INSTANT), to: end };
  return Ratio.compare(range.to, Ratio.ZERO) <= 0 ? { ...range, from: Ratio.ZERO, to: INSTANT } : range;
}

/** Finds the material of one timeline on another. By way of `UseMap`, it is behind `asOf`, `locate` and rebase. */
export class MaterialMap {
  readonly #clips: readonly Clip[];
  readonly #takes: Map<string, Ticks>;
  /** The takes of the second timeline, under their names as they run forwards. */
  readonly #directions = new Map<string, string[]>();
  /** For each take of the first timeline, the takes of the second that are it or were copied from it since. */
  readonly #copies = new Map<string, string[]>();
  #sorted: Map<string, Entry[]> | undefined;
  #layers: Entry[] | undefined;
  #frozen: Entry[] | undefined;
  readonly #known: Set<string>;
  readonly #placeOf: typeof placeOf;
  #lookUps = 0;

  constructor(from: Timeline, to: Timeline) {
    this.#clips = to.clips;
    this.#placeOf = isInOtherFiles(from) ? nearestPlaceOf : placeOf;
    this.#takes = takesOf(to.clips);
    const known = new Set([...takesOf(from.clips).keys()].map(forwardTake));
    this.#known = known;
    for (const take of [...this.#takes.keys()].sort((a, b) => (forwardTake(a) < forwardTake(b) ? -1 : 1))) {
      append(this.#directions, forwardTake(take), take);
      const ancestor = lineage(forwardTake(take)).find((candidate) => known.has(candidate));
      if (ancestor) append(this.#copies, ancestor, take);
    }
  }

  /** Every place that holds part of the range, removed or not: the original first, then its repeats. */
  find(sourceRange: SourceRange): Found[] {
    const name = forwardTake(sourceRange.take);
    const takes = this.#copies.get(name) ?? lineage(name).flatMap((take) => this.#directions.get(take) ?? []);
    const places = takes.flatMap((take) => {
      const isReversed = runsForwards(take) !== runsForwards(sourceRange.take);
      const length = this.#takes.get(take) ?? 0;
      const { from, to } = insideFile(isReversed ? reversedRange(sourceRange, length) : sourceRange, length);
      const wanted = { take, from, to };
      return this.#holding(wanted).map((entry) => ({
        ...this.#placeOf(entry, wanted),
        ...(isReversed && { isReversed }),
      }));
    });
    return places.sort(repeatsLast);
  }

  /** Where a frame of the range is held by a `freeze` that the first timeline did not have. */
  findFrozen(sourceRange: SourceRange): Found[] {
    const isNew = (take: string) => !lineage(forwardTake(take)).some((name) => this.#known.has(name));
    this.#frozen ??= ClipIndex.of(this.#clips)
      .checkpoints.filter(({ block }) => hasFrozen(block))
      .flatMap(entriesIn)
      .filter(({ clip }) => clip.media.frozen && isNew(clip.take));
    const holds = ({ clip }: Entry) => {
      // A frozen frame is named after the take that it is from, which may be a frozen one.
      const inner = (name: string) => name.slice(name.indexOf(':') + 1);
      let take = inner(clip.take);
      while (this.#frozen?.some((other) => lineage(forwardTake(take)).includes(forwardTake(other.clip.take)))) {
        take = inner(take);
      }
      const frame =
        runsForwards(take) === runsForwards(sourceRange.take) ? clip : reversedRange(clip, clip.media.length);
      const known = lineage(forwardTake(take)).find((name) => this.#known.has(name));
      return known === forwardTake(sourceRange.take) && overlaps(frame, sourceRange);
    };
    return this.#frozen.filter(holds).map((entry) => placeOf(entry, entry.clip));
  }

  /** Where inserted material plays as the other side of a transition, which `find` does not look into. */
  findBlended(sourceRange: SourceRange): Found[] {
    if (!sourceRange.take.includes(':')) return [];
    this.#layers ??= this.#clips.flatMap((host, index) =>
      host.sound.filter(isTransition).map(({ layer }) => ({
        clip: { ...layerOf(host, layer), hidden: host.hidden },
        position: ClipIndex.of(this.#clips).positionOf(index),
      })),
    );
    const holding = this.#layers.filter(({ clip }) => clip.take === sourceRange.take && overlaps(clip, sourceRange));
    return holding.map((entry) => this.#placeOf(entry, sourceRange));
  }

  #holding(sourceRange: SourceRange): Entry[] {
    const { checkpoints } = ClipIndex.of(this.#clips);
    if (this.#lookUps++ < SCANS) {
      const holds = (other?: SourceRange) => other?.take === sourceRange.take && overlaps(other, sourceRange);
      const near = checkpoints.filter(({ block }) => holds(extentsIn(block).get(sourceRange.take))).flatMap(entriesIn);
      return near.filter(({ clip }) => holds(clip)).sort(inSourceOrder);
    }
    if (!this.#sorted) {
      this.#sorted = new Map();
      for (const entry of checkpoints.flatMap(entriesIn)) append(this.#sorted, entry.clip.take, entry);
      for (const entries of this.#sorted.values()) entries.sort(inSourceOrder);
    }
    return overlapping(this.#sorted.get(sourceRange.take) ?? [], sourceRange);
  }
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

function overlapping(entries: readonly Entry[], { from, to }: SourceRange): Entry[] {
  const clipAt = (index: number) => (entries[index] as Entry).clip;
  const first = firstIndex(entries.length, (index) => Ratio.compare(clipAt(index).to, from) > 0);
  const last = firstIndex(entries.length, (index) => Ratio.compare(clipAt(index).from, to) >= 0);
  return entries.slice(first, last);
}

export function nearestPlaceOf({ clip, position }: Entry, { from, to }: SourceRange): Found {
  const nearest = (edge: Ratio) =>
    Ratio.compare(edge, clip.to) >= 0 ? clip.length : tickAt(clip, Ratio.sub(edge, Ratio.div(clip.perTick, [2, 1])));
  return { clip, position, from: position + nearest(from), to: position + nearest(to) };
}

export function placeOf({ clip, position }: Entry, { from, to }: SourceRange): Found {
  return { clip, position, from: position + tickAt(clip, from), to: position + tickAt(clip, to) };
}
