import { withStep } from '../fold/add-step.js';
import { ClipIndex } from '../timeline/clip-index.js';
import { withCutawaysLaid } from '../timeline/cutaways.js';
import { progressFor } from '../timeline/layers.js';
import type { Range } from '../timeline/ops.js';
import type { Clip, Timeline } from '../timeline/timeline.js';
import type { TimedText } from '../words/anchor.js';
import { captionText } from '../words/emphasis.js';
import { inSeconds } from '../words/place.js';
import { captionsOf } from '../words/spoken.js';
import { burnCaptions } from './captions/burn.js';
import { dividedCaptions, passagesOf } from './captions/divide.js';
import { fadesOf, finishesNamed } from './settings.js';

function fade(clips: readonly Clip[], range: Range, direction: 'in' | 'out', by: string): readonly Clip[] {
  if (range.start === range.end) return clips;
  const clipIndex = ClipIndex.of(clips);
  const step = { type: 'fade', version: 1, args: { direction } };
  let elapsed = 0;
  return clipIndex.replace([clipIndex.spanOf(range)], (inside) =>
    inside.map((clip) => {
      if (clip.hidden) return clip;
      const progress = progressFor(clip, elapsed, range.end - range.start);
      elapsed += clip.length;
      return withStep(clip, 'picture', { step, by, progress });
    }),
  );
}

const known = new WeakMap<Timeline, Timeline>();

/**
 * The timeline with its cutaways laid, and the finish of its picture turned into steps: the fades, then the captions.
 * This is what is rendered and compared. The finish of the sound is left to `soundFinishOf`.
 */
export function finished(timeline: Timeline): Timeline {
  const { canvas, finish } = timeline;
  if (!canvas || timeline.isFinished) return timeline;
  const remembered = known.get(timeline);
  if (remembered) return remembered;
  const clips = withCutawaysLaid(timeline.clips);
  if (clips === timeline.clips && !finish.some(({ name }) => name === 'fade' || name === 'captions')) return timeline;

  const fades = fadesOf(timeline);
  const setBy = (end: 'in' | 'out') =>
    finishesNamed(timeline, 'fade').findLast((set) => set[end] !== undefined)?.by ?? '';
  const { length } = ClipIndex.of(timeline.clips);
  const fadedIn = fade(clips, { start: 0, end: fades.in }, 'in', setBy('in'));
  const faded = fade(fadedIn, { start: length - fades.out, end: length }, 'out', setBy('out'));
  const result: Timeline = {
    ...timeline,
    isFinished: true,
    clips: burnCaptions({ ...timeline, clips: faded }, canvas),
  };
  known.set(timeline, result);
  return result;
}

/** What a caption file of the piece holds: its captions, or else its transcript. */
export function subtitlesOf(timeline: Timeline): TimedText[] {
  const { list = 'words', layout } = finishesNamed(timeline, 'captions').at(-1) ?? {};
  const captions = layout
    ? dividedCaptions(passagesOf(timeline, list, layout), layout, timeline)
    : captionsOf(timeline, list);
  return captions.map((caption) => ({
    ...captionText(caption),
    ...inSeconds(caption, timeline.rate),
  }));
}

/** The captions that a video carries as a track of their own. */
export function softCaptionsOf(timeline: Timeline): TimedText[] {
  return finishesNamed(timeline, 'captions').at(-1)?.burn === false ? subtitlesOf(timeline) : [];
}
