import { Ratio } from '../time/ratio.js';
import { arrange, hide } from './arrange.js';
import type { Media } from './media.js';
import type { Op } from './ops.js';
import { merged } from './ranges.js';
import { Reel } from './reel.js';
import type { Timeline } from './timeline.js';

export interface FoldContext {
  /** The record that holds the ops. */
  by: string;
}

function start(media: Media): Timeline {
  const clip = {
    // Named after the content, so that two imports of one file hold the same material.
    take: media.sha256.slice(0, 16),
    media,
    from: Ratio.ZERO,
    to: Ratio.of(media.length),
    at: Ratio.ZERO,
    perTick: Ratio.ONE,
    length: media.length,
    hidden: false,
    picture: [],
    sound: [],
  };
  return { kind: media.kind, origin: media, rate: media.rate, canvas: media.size, clips: [clip], finish: [] };
}

function addStep(timeline: Timeline, { range, track, step }: Extract<Op, { op: 'step' }>, by: string): Timeline {
  const reel = Reel.of(timeline.clips);
  const applied = { step, by };
  const clips = reel.replace([range ? reel.spanOf(range) : reel.whole], (inside) =>
    inside.map((clip) => ({ ...clip, [track]: [...clip[track], applied] })),
  );
  return { ...timeline, clips, canvas: step.geometry?.size ?? timeline.canvas };
}

function apply(timeline: Timeline, op: Exclude<Op, { op: 'start' }>, { by }: FoldContext): Timeline {
  switch (op.op) {
    case 'hide': {
      const reel = Reel.of(timeline.clips);
      const spans = merged(op.ranges).map((range) => reel.spanOf(range));
      return { ...timeline, clips: reel.replace(spans, (inside) => inside.map(hide)) };
    }
    case 'arrange':
      return { ...timeline, clips: arrange(timeline.clips, op.ranges, by) };
    case 'step':
      return addStep(timeline, op, by);
    case 'finish':
      return { ...timeline, finish: [...timeline.finish, { name: op.name, args: op.args, by }] };
  }
}

/** What a record shows, given what its parent shows. It needs neither the media nor a plugin. */
export function fold(parent: Timeline | null, ops: readonly Op[], context: FoldContext): Timeline {
  let timeline = parent;
  for (const op of ops) {
    if (op.op === 'start') timeline = start(op.media);
    else if (timeline) timeline = apply(timeline, op, context);
  }
  if (!timeline) throw new TypeError('A timeline begins with a start op');
  return timeline;
}
