import { isSame } from '../json.js';
import type { Found } from '../mapping/material.js';
import { UseMap } from '../mapping/use-map.js';
import { ClipIndex } from '../timeline/clip-index.js';
import { withCutawaysLaid } from '../timeline/cutaways.js';
import { progressOf, tieToClip } from '../timeline/layers.js';
import type { Range, StepOp } from '../timeline/ops.js';
import { complement, merged } from '../timeline/ranges.js';
import { isCutaway, shownOf } from '../timeline/shown.js';
import { type Clip, placed, type Timeline } from '../timeline/timeline.js';
import { countedFrom, ownRange } from './keyframes.js';
import type { Parent, RangeParams } from './parent.js';

const asShown = (timeline: Timeline): Timeline => ({
  ...timeline,
  clips: withCutawaysLaid(timeline.clips).map(shownOf),
});

const placesOf = (map: UseMap, clip: Clip): Found[] =>
  [...map.find(clip), ...map.findFrozen(clip)].filter((found) => !found.clip.hidden && found.from < found.to);

/**
 * The ops of one step, and more for the frames of cutaways that played in its range `asOf` and have since moved over
 * other material. So a blur hides the same frames after a cut inside a cutaway is dropped.
 */
export function withMovedFrames(ops: StepOp[], times: RangeParams, parent: Parent): StepOp[] {
  const [then, now, [op]] = [parent.timeline(times.asOf), parent.timeline(), ops];
  if (then === now || !op?.range) return ops;
  const [before, after] = [ClipIndex.of(withCutawaysLaid(then.clips)), ClipIndex.of(now.clips)];
  const inside = placed(before.within(before.spanOf(ownRange(times, op.step.type, parent))));
  const covered = inside.filter(({ clip }) => clip.picture.some(isCutaway));
  if (covered.length === 0) return ops;

  const [hosts, pictures] = [new UseMap(then, now), new UseMap(asShown(then), asShown(now))];
  const ticksOf = (places: Found[]) => merged(places.map((found) => after.rangeOf(found)));
  const clock = covered.flatMap(({ clip, start }) => {
    const places = placesOf(pictures, shownOf(clip));
    if (isSame(ticksOf(places), ticksOf(placesOf(hosts, clip)))) return [];
    return places.map((found) => {
      const [host] = after.within({ from: found.position, to: found.position + 1 }) as [Clip];
      const progress = countedFrom(start, shownOf(clip), found.clip, 'picture');
      return { range: after.rangeOf(found), progress: tieToClip(host, progressOf(found.clip, progress)) };
    });
  });
  // A step that does not move need not be drawn twice.
  const drawn = op.step.keys ? [] : ops.map(({ range }) => range as Range);
  const elsewhere = complement(
    clock.map(({ range }) => range),
    after.length,
  );
  const added = complement([...drawn, ...elsewhere], after.length);
  return [...ops, ...added.map((range) => ({ ...op, range, clock: op.step.keys && clock }))];
}
