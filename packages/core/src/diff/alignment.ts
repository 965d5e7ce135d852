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

function linksIn(match: Match): Link[] {
  const { pairs: opposed, onlyA, onlyB } = matchReversed(match);
  const sideOf = (side: keyof Pair) => match.pairs.map((pair) => pair[side]);
  const onA = repeatsOf(onlyA, sideOf('b')).map(({ repeat, original }) => linkOf({ a: repeat, b: original }));
  const onB = repeatsOf(onlyB, sideOf('a')).map(({ repeat, original }) => linkOf({ a: original, b: repeat }));
  return [
    ...joined(match.pairs.map(linkOf)),
    ...opposed
      .flatMap(({ a, b }) => joined([linkOf({ a: reversedPart(a), b })]))
      .map((link): Link => ({ ...link, reversed: true })),
    ...joined(onA).map((link): Link => ({ ...link, repeatOn: 'a' })),
    ...joined(onB).map((link): Link => ({ ...link, repeatOn: 'b' })),
  ];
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
