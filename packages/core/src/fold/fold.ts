import { withCamera } from '../timeline/camera.js';
import { ClipIndex, type UncutSpan } from '../timeline/clip-index.js';
import type { Insertion, Op, Range } from '../timeline/ops.js';
import { merged } from '../timeline/ranges.js';
import { retime } from '../timeline/retime.js';
import { timelineOf } from '../timeline/start.js';
import { type Clip, type Timeline, withPlacedBy } from '../timeline/timeline.js';
import { aligned } from '../words/guessed.js';
import { reword } from '../words/reword.js';
import { addSound } from './add-sound.js';
import { addStep } from './add-step.js';
import { arrange, hide } from './arrange.js';
import { assemble } from './assemble.js';
import { addCutaway } from './cutaway.js';
import { freeze } from './freeze.js';
import { hold } from './hold.js';
import { insert } from './insert.js';
import { layerClips } from './layer.js';
import { reblend } from './reblend.js';
import { withBlurOnReels } from './reel-blur.js';
import { reverse } from './reverse.js';

export interface FoldContext {
  /** The record that holds the ops. */
  by: string;
  /** The first record in its chain of rebased copies. New takes are named after it, so a rebase keeps their names. */
  original?: string;
  /** What an edit shows, for an op that inserts one. */
  shownAt?(id: string): Timeline;
}

function changed(
  timeline: Timeline,
  spans: readonly UncutSpan[],
  change: (inside: Clip[]) => Clip[],
  inPlace = false,
): Timeline {
  const apart = merged(spans.map(({ from, to }) => ({ start: from, end: to })));
  const inOrder = apart.map(({ start, end }) => ({ from: start, to: end }));
  return { ...timeline, clips: ClipIndex.of(timeline.clips).replace(inOrder, change, inPlace) };
}

function shownBy(from: Insertion['from'], { shownAt }: FoldContext): Timeline {
  if (typeof from !== 'string') return timelineOf(from);
  if (!shownAt) throw new TypeError('Folding an op that names an edit needs `shownAt`');
  return shownAt(from);
}

function apply(
  timeline: Timeline,
  op: Exclude<Op, { op: 'start' }>,
  context: FoldContext,
  ownsClips: boolean,
): Timeline {
  const { by, original = by } = context;
  const clipIndex = ClipIndex.of(timeline.clips);
  const spansOf = (ranges: readonly Range[]) => ranges.map((range) => clipIndex.spanOf(range));
  const show = (clip: Clip) => (clip.hidden ? withPlacedBy({ ...clip, hidden: false }, by) : clip);
  switch (op.op) {
    case 'assemble':
      return assemble(timeline, op, by, original);
    case 'hide':
      return changed(timeline, spansOf(op.ranges), (inside) => inside.map(hide), ownsClips);
    case 'show': {
      const aimed = (clip: Clip) => (op.cameras && clip.hidden ? withCamera(clip, op.cameras) : clip);
      const shown = changed(timeline, spansOf(op.ranges), (inside) => inside.map(aimed).map(show));
      return op.reblend ? { ...shown, clips: reblend(shown.clips, by) } : shown;
    }
    case 'arrange':
      return { ...timeline, clips: arrange(timeline.clips, op.ranges, original, by) };
    case 'insert':
      return insert(timeline, op, shownBy(op.from, context), by, original);
    case 'cutaway':
      return addCutaway(timeline, op, shownBy(op.material.from, context), by, original);
    case 'sound':
      return addSound(timeline, op, shownBy(op.from, context), by, original);
    case 'hold':
      return hold(timeline, op, by);
    case 'retime':
      return changed(timeline, [op.range ? clipIndex.spanOf(op.range) : clipIndex.whole], (inside) =>
        retime(inside, op.factor).map((clip) => withPlacedBy(clip, by)),
      );
    case 'reverse':
      return { ...timeline, clips: reverse(timeline.clips, op.range, by) };
    case 'freeze':
      return { ...timeline, clips: freeze(timeline.clips, op, by, original) };
    case 'step': {
      const { layer } = op;
      const beside = layer && layerClips(timeline, layer, shownBy(layer.media, context), by, original);
      const added = addStep(timeline, op, by, beside);
      return op.step.type === 'blur' ? withBlurOnReels(added, op.step) : added;
    }
    case 'words': {
      const { op: _, list, ...set } = op;
      return list === 'words' ? { ...timeline, words: [...timeline.words, set] } : { ...timeline, captions: [set] };
    }
    case 'reword':
      return reword(timeline, op.changes);
    case 'align':
      return aligned(timeline, op.words);
    case 'finish':
      return { ...timeline, finish: [...timeline.finish, { name: op.name, args: op.args, by }] };
  }
}

/** What the last of a row of records shows, given what the parent of the first shows. */
export function foldAll(parent: Timeline | null, records: readonly (FoldContext & { ops: readonly Op[] })[]): Timeline {
  let timeline = parent;
  // A cut's list of clips is new, and nobody sees it, so the next cut need not copy it. Copies would add up to a square.
  let ownsClips = false;
  for (const record of records) {
    for (const op of record.ops) {
      if (op.op === 'start') timeline = timelineOf(op.media);
      else if (timeline) timeline = apply(timeline, op, record, ownsClips);
      ownsClips = op.op === 'hide';
    }
  }
  if (!timeline) throw new TypeError('A timeline begins with a start op');
  return timeline;
}

/** What a record shows, given what its parent shows. It needs neither the media nor a plugin. */
export function fold(parent: Timeline | null, ops: readonly Op[], context: FoldContext): Timeline {
  return foldAll(parent, [{ ...context, ops }]);
}
