import { finished } from '../finish/finished.js';
import type { Ticks } from '../time/ticks.js';
import type { Range } from '../timeline/ops.js';
import { merged } from '../timeline/ranges.js';
import type { Timeline } from '../timeline/timeline.js';
import { differences } from './differences.js';
import { type Match, matchAll, matchReversed, type Pair, rangeOfPart, reversedPart } from './match.js';
import { repeatsOf } from './repeats.js';

/** Where the same material plays on each of two timelines. */
export interface Link {
  a: Range;
  b: Range;
  /** The side on which this is a repeat. It leads from there only: the way back leads to the original. */
  repeatOn?: 'a' | 'b';
  /** The two sides play it in opposite directions. */
  reversed?: true;
}

/** Two timelines side by side, in ticks. `removed` lies on the first, and the other ranges on the second. */
export interface Alignment {
  links: Link[];
  removed: Range[];
  added: Range[];
  altered: Range[];
  /** The part of `altered` in which more than the sound differs. */
  redrawn: Range[];
  moved: Range[];
}

const lengthIn = ({ start, end }: Range) => end - start;

function joined(links: readonly Link[]): Link[] {
  const result: Link[] = [];
  for (const { a, b } of links) {
    const last = result.at(-1);
    const adjoins = last?.a.end === a.start && last.b.end === b.start;
    if (adjoins && lengthIn(last.a) * lengthIn(b) === lengthIn(last.b) * lengthIn(a)) {
      [last.a.end, last.b.end] = [a.end, b.end];
    } else if (lengthIn(a) > 0 && lengthIn(b) > 0) result.push({ a, b });
  }
  return result;
}

const linkOf = ({ a, b }: Pair): Link => ({ a: rangeOfPart(a), b: rangeOfPart(b) });
const isOpposed = ({ a, b }: Pair) => a.clip.media.reversed !== b.clip.media.reversed;

function linksOf(pairs: readonly Pair[], repeatOn?: Link['repeatOn']): Link[] {
  const opposed = pairs.filter(isOpposed).flatMap((pair) => joined([linkOf(pair)]));
  return [
    ...joined(pairs.filter((pair) => !isOpposed(pair)).map(linkOf)),
    ...opposed.map((link): Link => ({ ...link, reversed: true })),
  ].map((link) => (repeatOn ? { ...link, repeatOn } : link));
}

function linksIn(match: Match): Link[] {
  const { pairs: opposed, onlyA, onlyB } = matchReversed(match);
  const pairs = [...match.pairs, ...opposed.map(({ a, b }) => ({ a: reversedPart(a), b }))];
  const onA = repeatsOf(onlyA, [...pairs.map(({ b }) => b), ...onlyB]).map(([a, b]) => ({ a, b }));
  const onB = repeatsOf(onlyB, [...pairs.map(({ a }) => a), ...onlyA]).map(([b, a]) => ({ a, b }));
  return [...linksOf(pairs), ...linksOf(onA, 'a'), ...linksOf(onB, 'b')];
}

export function align(first: Timeline, second: Timeline): Alignment {
  const [a, b] = [finished(first), finished(second)];
  const { removed, added, moved, alterations } = differences(a, b);
  return {
    links: linksIn(matchAll(a.clips, b.clips)),
    removed: merged(removed.map(rangeOfPart)),
    added: merged(added.map(rangeOfPart)),
    altered: merged(alterations.flatMap(({ range }) => range ?? [])),
    redrawn: merged(alterations.flatMap(({ range, aspect }) => (range && aspect !== 'sound' ? range : []))),
    moved: merged(moved),
  };
}

/**
 * The tick of the other timeline that shows the same material as this one of side `from`.
 * Where it has none, it is the first tick after the gap, which may lie past the end.
 */
export function counterpart(links: readonly Link[], from: 'a' | 'b', tick: Ticks): Ticks {
  let latest: Link | undefined;
  for (const link of links) {
    if ((link.repeatOn ?? from) !== from) continue;
    if (link[from].start <= tick && (!latest || link[from].end > latest[from].end)) latest = link;
  }
  if (!latest) return 0;
  const [here, there] = [latest[from], latest[from === 'a' ? 'b' : 'a']];
  if (tick >= here.end) return there.end;
  const passed = Math.floor(((tick - here.start) * lengthIn(there)) / lengthIn(here));
  return latest.reversed ? there.end - 1 - passed : there.start + passed;
}
