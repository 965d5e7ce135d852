// Takes are named by the order of play, so the same use of some material may have another take once a `keep` is amended.
import { memoizeByClips } from '../timeline/checkpoints.js';
import { ClipIndex } from '../timeline/clip-index.js';
import type { Clip } from '../timeline/timeline.js';
import { type Found, lineage } from './material.js';
import { SourceIndex } from './source-index.js';

/** Tells the uses of some material apart, also after a relink. A repeat's name has the original's in its `lineage`. */
export const repeatName = ({ repeats = [] }: Clip) => ['', ...repeats].join('/');

const repeatsInBlock = memoizeByClips((block) => block.filter(({ repeats }) => repeats));

export const repeatsIn = (clips: readonly Clip[]): Clip[] =>
  ClipIndex.of(clips).checkpoints.flatMap(({ block }) => repeatsInBlock(block));

/** For any of these clips, the `repeatName` of each use that its material has among them. */
export function usesAmong(clips: readonly Clip[]): (clip: Clip) => ReadonlySet<string> {
  const repeats = new SourceIndex(repeatsIn(clips));
  return (clip) => new Set(['', ...repeats.find(clip).map((place) => repeatName(place.clip))]);
}

/** The places of a clip's own use and of the repeats made of that since. `known` are the uses that there were beside it. */
export function ofSameUse(places: readonly Found[], clip: Clip, known?: ReadonlySet<string>): Found[] {
  const originOf = (other: Clip) => lineage(repeatName(other)).find((use) => known?.has(use));
  return places.filter((place) => originOf(place.clip) === repeatName(clip));
}
