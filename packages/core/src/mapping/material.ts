import { Ratio } from '../time/ratio.js';
import type { Stretch } from '../timeline/ops.js';
import { firstIndex, Reel, type ReelSpan, tickAt } from '../timeline/reel.js';
import type { Clip, Timeline } from '../timeline/timeline.js';

/** Where some material lies on a reel. The span is empty where a fast clip steps over all of it. */
export interface Found extends ReelSpan {
  clip: Clip;
  /** Where the clip itself begins on the reel. */
  position: number;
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

/** Finds the material of one timeline on another. It is the one mapping behind `asOf`, `locate` and replay. */
export class MaterialMap {
  readonly #entries = new Map<string, Entry[]>();
  /** For each take of the first timeline, the takes of the second that are it or were copied from it since. */
  readonly #heirs = new Map<string, string[]>();

  constructor(from: Timeline, to: Timeline) {
    const reel = Reel.of(to.clips);
    to.clips.forEach((clip, index) => {
      append(this.#entries, clip.take, { clip, position: reel.positionOf(index) });
    });
    const known = new Set(from.clips.map(({ take }) => take));
    for (const take of [...this.#entries.keys()].sort()) {
      this.#entries.get(take)?.sort((a, b) => Ratio.compare(a.clip.from, b.clip.from));
      const ancestor = lineage(take).find((candidate) => known.has(candidate));
      if (ancestor) append(this.#heirs, ancestor, take);
    }
  }

  /** Every place that holds part of the stretch, removed or not: the original first, then its copies. */
  find(stretch: Stretch): Found[] {
    const takes = this.#heirs.get(stretch.take) ?? lineage(stretch.take).filter((take) => this.#entries.has(take));
    return takes.flatMap((take) => overlapping(this.#entries.get(take) ?? [], stretch));
  }
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

function overlapping(entries: readonly Entry[], { from, to }: Stretch): Found[] {
  const clipAt = (index: number) => (entries[index] as Entry).clip;
  const first = firstIndex(entries.length, (index) => Ratio.compare(clipAt(index).to, from) > 0);
  const last = firstIndex(entries.length, (index) => Ratio.compare(clipAt(index).from, to) >= 0);
  return entries.slice(first, last).map(({ clip, position }) => ({
    clip,
    position,
    from: position + tickAt(clip, from),
    to: position + tickAt(clip, to),
  }));
}
