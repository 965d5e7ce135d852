import { UseMap } from '../mapping/use-map.js';
import { Ratio } from '../time/ratio.js';
import { ClipIndex } from '../timeline/clip-index.js';
import { type Ramp, rampAt, tieToClip } from '../timeline/layers.js';
import type { Range, Tie } from '../timeline/ops.js';
import { reversedTake } from '../timeline/reversed.js';
import type { Clip, Timeline } from '../timeline/timeline.js';

/** Ties a sound to clips that play one after another. `sound` is its tick at their start, and what each tick adds. */
export function tiesAlong(clips: readonly Clip[], sound: Ramp): Tie[] {
  const ties: Tie[] = [];
  let elapsed = 0;
  for (const clip of clips) {
    const position = tieToClip(clip, { ...sound, at: rampAt(sound, elapsed) });
    elapsed += clip.length;
    const last = ties.at(-1);
    const runsOn =
      last?.take === clip.take &&
      Ratio.equal(last.to, clip.from) &&
      Ratio.equal(last.position.offset, position.offset) &&
      Ratio.equal(last.position.scale, position.scale);
    if (runsOn) last.to = clip.to;
    else ties.push({ take: clip.take, from: clip.from, to: clip.to, position });
  }
  return ties;
}

/** The clips that play in a range. */
export function playingIn({ clips }: Timeline, range: Range): Clip[] {
  const clipIndex = ClipIndex.of(clips);
  return clipIndex.within(clipIndex.spanOf(range)).filter(({ hidden }) => !hidden);
}

/** Ties that were made on an earlier timeline, for every take that now holds their material. */
export function carried(ties: readonly Tie[], then: Timeline, now: Timeline): Tie[] {
  if (then === now) return [...ties];
  const map = new UseMap(then, now);
  return ties.flatMap((tie) => {
    // A tie keeps its direction, so the sound runs backwards where its material now does.
    const takes = map.find(tie).map(({ clip, isReversed }) => (isReversed ? reversedTake(clip.take) : clip.take));
    return [...new Set(takes)].map((take) => ({ ...tie, take }));
  });
}
