import { z } from 'zod';
import { TimeParser } from '../mapping/time-parser.js';
import { UseMap } from '../mapping/use-map.js';
import { time } from '../params/schemas.js';
import type { Time } from '../time/parse.js';
import { Ratio } from '../time/ratio.js';
import type { Ticks } from '../time/ticks.js';
import { ClipIndex } from '../timeline/clip-index.js';
import { EASES, type Ease, type Keys } from '../timeline/keys.js';
import { backFrom, tieToClip, valueAt } from '../timeline/layers.js';
import type { Range, StepOp, TrackKind } from '../timeline/ops.js';
import { reversedClip } from '../timeline/reversed.js';
import { type Clip, type Linear, placed } from '../timeline/timeline.js';
import type { Parent, RangeParams } from './parent.js';

export const ease = z.enum(EASES);

/** The `keyframes` param of an edit in which these values may change. Each must be optional. */
export function keyframesOf<Values extends z.core.$ZodShape>(values: Values) {
  const keyframe = z
    .object({ at: time, ...values, ease: ease.optional() })
    .refine(
      (given) => Object.keys(given).some((name) => name in values),
      `given one or more of ${Object.keys(values).join(', ')}`,
    );
  return z
    .array(keyframe)
    .min(1)
    .optional()
    .describe('Values at times on the timeline. `ease` is how each is reached; by default linear');
}

export type Keyframe = { at: Time; ease?: Ease } & { [name: string]: Time | undefined };

/** An edit's range on the timeline that its times are read on. */
export function ownRange({ start, end, asOf }: RangeParams, type: string, parent: Parent): Range {
  return new TimeParser(parent.timeline(asOf)).filled({ start, end }, type);
}

/** A caller's keyframes, with numbers for their values, as keys. `type` is the edit's. */
export function keysOf(keyframes: readonly Keyframe[], times: RangeParams, type: string, parent: Parent): Keys {
  const keys: Keys = {};
  const parser = new TimeParser(parent.timeline(times.asOf));
  for (const [index, { at, ease = 'linear', ...values }] of keyframes.entries()) {
    const field = `${type}.keyframes[${index}].at`;
    const [tick, { start, end }] = [parser.edge(at, field), ownRange(times, type, parent)];
    if (tick < start || tick > end) {
      throw parser.outOfRange(
        field,
        `a time on the timeline from ${parser.format(start)} to ${parser.format(end)}`,
        at,
      );
    }
    for (const [name, value] of Object.entries(values)) {
      if (typeof value !== 'number') continue;
      keys[name] ??= [];
      keys[name].push({ at: tick - start, value, ease });
    }
  }
  for (const list of Object.values(keys)) list.sort((a, b) => a.at - b.at);
  return keys;
}

/** A count of a clip's ticks from `start`, as the progress of a later clip that holds its material either way round. */
export function countedFrom(start: Ticks, clip: Clip, later: Clip, track: TrackKind): Linear {
  const ramp = { at: Ratio.of(start), perTick: Ratio.ONE };
  const count =
    clip.media.reversed === later.media.reversed
      ? tieToClip(clip, ramp)
      : tieToClip(reversedClip(clip), backFrom(ramp, track === 'sound' ? clip.length : clip.length - 1));
  return later.media.frozen && !clip.media.frozen
    ? { offset: valueAt(count, Ratio.of(Ratio.floor(later.from))), scale: Ratio.ZERO }
    : count;
}

/** Where the material of the range has gone since `asOf`, with the progress that it had there. */
function clockOf(times: RangeParams, { step: { type }, track }: StepOp, parent: Parent): StepOp['clock'] {
  const [then, now] = [parent.timeline(times.asOf), parent.timeline()];
  if (then === now) return undefined;
  const [before, after, map] = [ClipIndex.of(then.clips), ClipIndex.of(now.clips), new UseMap(then, now)];
  return placed(before.within(before.spanOf(ownRange(times, type, parent)))).flatMap(({ clip, start }) => {
    return [...map.find(clip), ...map.findFrozen(clip)].map((found) => ({
      range: after.rangeOf(found),
      progress: countedFrom(start, clip, found.clip, track),
    }));
  });
}

/** The op with values that change. Their keys count the ticks of the range, on the timeline that `times` are read on. */
export function withKeys(op: StepOp, keys: Keys, times: RangeParams, parent: Parent): StepOp {
  if (Object.keys(keys).length === 0) return op;
  return { ...op, step: { ...op.step, keys }, clock: clockOf(times, op, parent) };
}
