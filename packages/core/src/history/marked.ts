import { TimeParser } from '../mapping/time-parser.js';
import { usesAmong } from '../mapping/uses.js';
import { invalid } from '../params/parse.js';
import type { Time } from '../time/parse.js';
import { ClipIndex } from '../timeline/clip-index.js';
import type { Clip, Timeline } from '../timeline/timeline.js';
import type { NotePin } from './record.js';

export type Marked = Pick<NotePin, 'at' | 'end'>;

const isZero = (time: Time = 0) => !/[1-9]/.test(String(time));

/** The ticks that a person marked. A still has none. */
export function readMarked(timeline: Timeline, { at, end }: { at?: Time; end?: Time }): Marked {
  const parser = new TimeParser(timeline);
  if (timeline.kind === 'image' && isZero(at) && isZero(end)) return {};
  if (at === undefined) throw invalid('note.at', 'the time that the note is about', at);
  // A player that has run out stands at the very end, and shows the last frame.
  const isAtEnd = parser.length > 0 && parser.edge(at, 'note.at') === parser.length;
  const first = isAtEnd ? parser.length - 1 : parser.tick(at, 'note.at');
  if (end === undefined) return { at: first };
  const last = Math.min(parser.edge(end, 'note.end'), parser.length);
  if (last < first) throw invalid('note.end', `after \`at\`, ${parser.format(first)}`, end);
  return last === first || isAtEnd ? { at: first } : { at: first, end: last };
}

/** The clips that play in the marked ticks. */
export function markedClips({ clips }: Timeline, { at = 0, end = at + 1 }: Marked): Clip[] {
  const clipIndex = ClipIndex.of(clips);
  return clipIndex.within(clipIndex.spanOf({ start: at, end })).filter(({ hidden }) => !hidden);
}

/** Names the `freeze` that made a clip. */
export const freezeName = ({ take }: Clip) => take.slice(0, take.lastIndexOf(':'));

/** A timeline of some clips alone, without their steps and words. */
export function excerptWith(timeline: Timeline, clips: readonly Clip[]): Timeline {
  return { ...timeline, clips: clips.map((clip) => ({ ...clip, picture: [], sound: [] })), words: [], captions: [] };
}

/** All that finding a note needs of the timeline that it was written on. It is small enough to keep for every note. */
export interface MarkedMaterial extends Marked {
  excerpt: Timeline;
  /** For each of them, the `repeatName` of every use that its material had. */
  uses: ReadonlySet<string>[];
  /** The `freezeName` of every frame that was held already. */
  freezes: ReadonlySet<string>;
}

export function markedMaterial(timeline: Timeline, { at, end }: Marked): MarkedMaterial {
  const excerpt = excerptWith(timeline, markedClips(timeline, { at, end }));
  return {
    at,
    end,
    excerpt,
    uses: excerpt.clips.map(usesAmong(timeline.clips)),
    freezes: new Set(timeline.clips.filter(({ media }) => media.frozen).map(freezeName)),
  };
}
