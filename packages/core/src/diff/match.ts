import { isSame } from '../json.js';
import { append, useOf } from '../mapping/material.js';
import { Ratio } from '../time/ratio.js';
import { ClipIndex, sourceAt, tickAt } from '../timeline/clip-index.js';
import { playing } from '../timeline/layers.js';
import type { Range } from '../timeline/ops.js';
import { reversedClip, reversedRange } from '../timeline/reversed.js';
import { type Clip, type Placed, placed } from '../timeline/timeline.js';

/** Some of the material of a clip that plays. */
export interface Part extends Placed {
  from: Ratio;
  to: Ratio;
  /** It plays along with another clip, as the other side of a transition. */
  isLayer: boolean;
}

/** The same material on both timelines. */
export interface Pair {
  a: Part;
  b: Part;
}

export interface Match {
  pairs: Pair[];
  onlyA: Part[];
  onlyB: Part[];
}

export function rangeOfPart({ clip, start, from, to }: Part): Range {
  return { start: start + tickAt(clip, from), end: start + tickAt(clip, to) };
}

export function inPlayOrder(a: Part, b: Part): number {
  return a.start - b.start || Ratio.compare(a.from, b.from);
}

export const sourceOf = ({ media }: Clip) => `${media.sha256} ${media.rate} ${media.reversed} ${media.frozen}`;
const keyOfUse = (clip: Clip) => `${sourceOf(clip)} ${useOf(clip)}`;
const before = (left: Ratio, right: Ratio) => Ratio.compare(left, right) < 0;

/** Walks two lists of one source's material in source order, and sorts each stretch into `match`. */
function sweep(partsA: Part[], partsB: Part[], match: Match): void {
  const stack = (parts: Part[]) => parts.sort((x, y) => Ratio.compare(y.from, x.from));
  const [restA, restB] = [stack(partsA), stack(partsB)];
  const takeUpTo = (rest: Part[], part: Part, limit: Ratio): Part => {
    rest.pop();
    if (!before(limit, part.to)) return part;
    rest.push({ ...part, from: limit });
    return { ...part, to: limit };
  };
  for (let a = restA.at(-1), b = restB.at(-1); a && b; a = restA.at(-1), b = restB.at(-1)) {
    if (before(a.from, b.from)) match.onlyA.push(takeUpTo(restA, a, b.from));
    else if (before(b.from, a.from)) match.onlyB.push(takeUpTo(restB, b, a.from));
    else match.pairs.push({ a: takeUpTo(restA, a, b.to), b: takeUpTo(restB, b, a.to) });
  }
  for (const part of restA) match.onlyA.push(part);
  for (const part of restB) match.onlyB.push(part);
}

function refine({ pairs, onlyA, onlyB }: Match, keyOf: (clip: Clip, start: number) => string): Match {
  const [groupsA, groupsB] = [new Map<string, Part[]>(), new Map<string, Part[]>()];
  for (const part of onlyA) append(groupsA, keyOf(part.clip, part.start), part);
  for (const part of onlyB) append(groupsB, keyOf(part.clip, part.start), part);
  const match: Match = { pairs, onlyA: [], onlyB: [] };
  for (const key of new Set([...groupsA.keys(), ...groupsB.keys()])) {
    sweep(groupsA.get(key) ?? [], groupsB.get(key) ?? [], match);
  }
  return match;
}

/** How many clips, up to `most`, two lists share at their start (1) or their end (-1). */
function sharedAt(side: 1 | -1, a: readonly Clip[], b: readonly Clip[], most: number): number {
  const [marksA, marksB] = [ClipIndex.of(a).checkpoints, ClipIndex.of(b).checkpoints];
  const nth = <Item>(items: readonly Item[], count: number) => items[side === 1 ? count : items.length - 1 - count];
  let shared = 0;
  for (let count = 0; count < marksA.length; count++) {
    const block = nth(marksA, count)?.block;
    if (!block || block !== nth(marksB, count)?.block) break;
    shared += block.length;
  }
  // A fade makes its clips anew for each timeline.
  while (shared < most && isSame(nth(a, shared), nth(b, shared))) shared++;
  return Math.min(shared, most);
}

/** Pairs up the material that plays on two timelines. Clips that both share at either end are passed over. */
export function matchMaterial(a: readonly Clip[], b: readonly Clip[]): Match {
  const shortest = Math.min(a.length, b.length);
  const head = sharedAt(1, a, b, shortest);
  const tail = sharedAt(-1, a, b, shortest - head);
  return matchAll(a.slice(head, a.length - tail), b.slice(head, b.length - tail), ClipIndex.of(a).tickOf(head));
}

/** Pairs up all that plays in two lists of clips, which both start at the tick `offset`. */
export function matchAll(a: readonly Clip[], b: readonly Clip[], offset = 0): Match {
  const parts = (clips: readonly Clip[]) =>
    placed(clips, offset).flatMap(({ clip: main, start }) =>
      playing([main]).map(({ clip }) => ({ clip, start, from: clip.from, to: clip.to, isLayer: clip !== main })),
    );

  const unmatched = { pairs: [], onlyA: parts(a), onlyB: parts(b) };
  const byTake = refine(unmatched, (clip) => `${sourceOf(clip)} ${clip.take} ${clip.repeats}`);
  const byUse = refine(byTake, keyOfUse);
  // Of a source that plays several times, the use that shows the same frames at the same time is the best match.
  const inPlace = refine(byUse, (clip, start) => `${sourceOf(clip)} ${clip.perTick} ${sourceAt(clip, -start)}`);
  const { pairs, onlyA, onlyB } = refine(inPlace, sourceOf);
  return {
    pairs: pairs.sort((x, y) => inPlayOrder(x.b, y.b)),
    onlyA: onlyA.sort(inPlayOrder),
    onlyB: onlyB.sort(inPlayOrder),
  };
}

export function reversedPart(part: Part): Part {
  const { from, to } = reversedRange({ ...part, take: part.clip.take }, part.clip.media.length);
  return { ...part, clip: reversedClip(part.clip), from, to };
}

/** Of what a match left over, pairs up the material that plays in opposite directions. Side `a` is turned to suit. */
export function matchReversed({ onlyA, onlyB }: Match): Match {
  if (![...onlyA, ...onlyB].some(({ clip }) => clip.media.reversed)) return { pairs: [], onlyA, onlyB };
  const match = refine({ pairs: [], onlyA: onlyA.map(reversedPart), onlyB }, keyOfUse);
  return { ...match, onlyA: match.onlyA.map(reversedPart).sort(inPlayOrder), onlyB: match.onlyB.sort(inPlayOrder) };
}
