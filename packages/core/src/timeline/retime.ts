import { Ratio } from '../time/ratio.js';
import type { Clip, Timeline } from './timeline.js';

/**
 * Plays the clips `factor` times as fast. Lengths are differences of a running total, so rounding never adds up.
 * A clip too short to get a tick is hidden.
 */
export function retime(clips: readonly Clip[], factor: Ratio): Clip[] {
  let elapsed = Ratio.ZERO;
  return clips.map((clip) => {
    const perTick = Ratio.mul(clip.perTick, factor);
    const exactLength = Ratio.div(Ratio.sub(clip.to, clip.from), perTick);
    const hidden = { ...clip, hidden: true, perTick, at: clip.from, length: Math.max(1, Ratio.ceil(exactLength)) };
    if (clip.hidden) return hidden;

    const firstTick = Ratio.ceil(elapsed);
    const at = Ratio.add(clip.from, Ratio.mul(Ratio.sub([firstTick, 1], elapsed), perTick));
    elapsed = Ratio.add(elapsed, exactLength);
    const length = Ratio.ceil(elapsed) - firstTick;
    return length > 0 ? { ...clip, perTick, at, length } : hidden;
  });
}

/** The same piece, as long as it was, counted in frames of another rate. */
export function conformRate(timeline: Timeline, rate: Ratio): Timeline {
  if (Ratio.equal(rate, timeline.rate)) return timeline;
  return { ...timeline, rate, clips: retime(timeline.clips, Ratio.div(timeline.rate, rate)) };
}
