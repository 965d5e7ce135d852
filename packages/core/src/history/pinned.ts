import { type Found, lineage, MaterialMap } from '../mapping/material.js';
import { inFilesOf, type Swaps, swapsBetween } from '../mapping/relinked.js';
import { TimeParser } from '../mapping/time-parser.js';
import { invalid } from '../params/parse.js';
import { secondsOf } from '../time/format.js';
import type { Time } from '../time/parse.js';
import { Ratio } from '../time/ratio.js';
import type { Ticks } from '../time/ticks.js';
import { ClipIndex, sourceAt, tickAt } from '../timeline/clip-index.js';
import { footageOf } from '../timeline/media.js';
import type { Range } from '../timeline/ops.js';
import { merged } from '../timeline/ranges.js';
import { forwardTake, reversedRange } from '../timeline/reversed.js';
import { type Clip, type Placed, placed, type Timeline } from '../timeline/timeline.js';
import type { NotePlace } from './notes.js';
import type { NotePin } from './record.js';

export type Marked = Pick<NotePin, 'at' | 'end'>;

/** The ticks that a person marked. A still has none. */
export function readMarked(timeline: Timeline, { at, end }: { at?: Time; end?: Time }): Marked {
  const parser = new TimeParser(timeline);
  if (timeline.kind === 'image' && !at && !end) return {};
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
export function markedClips({ clips }: Timeline, { at = 0, end = at + 1 }: Marked): Placed[] {
  const clipIndex = ClipIndex.of(clips);
  return placed(clipIndex.within(clipIndex.spanOf({ start: at, end })), at);
}

/** Ticks of the later timeline, with the marked ticks that they play. */
interface Run extends Range {
  holds: Range[];
}

const lengthOf = (ranges: readonly Range[]) => ranges.reduce((sum, { start, end }) => sum + end - start, 0);

/** By more than a tick, as a change of speed may split one between two clips. */
const repeats = (a: readonly Range[], b: readonly Range[]) =>
  lengthOf(a) + lengthOf(b) - lengthOf(merged([...a, ...b])) > (lengthOf(a) > 1 ? 1 : 0);

/** Of material that has been repeated since, one playing: the most whole, or else the first. */
function once(pieces: readonly Run[]): Range[] {
  const runs: Run[] = [];
  for (const piece of pieces.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && piece.start <= last.end && !repeats(last.holds, piece.holds))
      Object.assign(last, { end: Math.max(last.end, piece.end), holds: merged([...last.holds, ...piece.holds]) });
    else runs.push({ ...piece });
  }
  let held: Range[] = [];
  const chosen = runs
    .sort((a, b) => lengthOf(b.holds) - lengthOf(a.holds))
    .filter(({ holds }) => {
      const before = lengthOf(held);
      held = merged([...held, ...holds]);
      return lengthOf(held) > before;
    });
  return merged((chosen.length > 0 ? chosen : runs.slice(0, 1)).map(({ start, end }) => ({ start, end })));
}

/** Where a place begins. One that begins within a frame, as a slowed one may, takes in the tick that shows that frame. */
function startOf({ clip, position, from, isReversed }: Found, marked: Clip): number {
  const frame = Ratio.floor((isReversed ? reversedRange(marked, clip.media.length) : marked).from);
  const shows = (at: number) =>
    at >= position && at < position + clip.length && Ratio.floor(sourceAt(clip, at - position)) === frame;
  // A fast clip may step over the frame, which is not a cut.
  return !shows(from) && shows(from - 1) ? from - 1 : Math.min(from, position + clip.length - 1);
}

/** The takes whose footage another import plays from another file, as after a relink of one of the two. */
function swapsByFile(then: Timeline, now: Timeline): Swaps {
  const files = new Map(now.clips.map(({ media }) => [footageOf(media), media]));
  const swaps = new Map(swapsBetween(then, now));
  for (const { take, media: was } of then.clips) {
    const [name, is = was] = [lineage(forwardTake(take)).at(-1) as string, files.get(footageOf(was))];
    if (is.sha256 !== was.sha256 && !swaps.has(name)) swaps.set(name, { was, is });
  }
  return swaps;
}

/** Every place that plays the same part of the same file, under whichever take. */
function findInFile({ clips }: Timeline, marked: Clip): Found[] {
  let end = 0;
  return clips.flatMap((clip) => {
    const position = end;
    end += clip.length;
    if (clip.media.sha256 !== marked.media.sha256 || clip.media.generated) return [];
    const isReversed = clip.media.reversed !== marked.media.reversed;
    const { from, to } = isReversed ? reversedRange(marked, clip.media.length) : marked;
    if (Ratio.compare(to, clip.from) <= 0 || Ratio.compare(from, clip.to) >= 0) return [];
    return { clip, position, from: position + tickAt(clip, from), to: position + tickAt(clip, to), isReversed };
  });
}

/**
 * Finds what was marked on one timeline on any other of the same piece. One from another import, such as a cut that has
 * come back from an editor, names its takes anew, so there the file is all that tells.
 */
export class PinFinder {
  readonly #then: Timeline;
  readonly #now: ClipIndex;
  readonly #map: MaterialMap;

  constructor(
    then: Timeline,
    private readonly now: Timeline,
    private readonly isOtherImport: boolean,
  ) {
    this.#then = inFilesOf(then, now, isOtherImport ? swapsByFile(then, now) : undefined);
    this.#now = ClipIndex.of(now.clips);
    this.#map = new MaterialMap(this.#then, now);
  }

  place(marked: Marked): NotePlace {
    if (marked.at === undefined || this.now.kind === 'image') return { start: null, end: null };
    const seconds = (tick: Ticks) => secondsOf(tick, this.now.rate);
    const clips = markedClips(this.#then, marked);
    const playing = clips.flatMap((own) => this.#runs(own, this.#find(own.clip)));
    const frozen = () => clips.flatMap((own) => this.#runs(own, this.#map.findFrozen(own.clip)));
    const parts = once(playing.length > 0 ? playing : frozen());
    const [first, last] = [parts[0], parts.at(-1)];
    if (!first || !last) return { start: null, end: null, cut: true, near: seconds(this.#near(clips, marked.at)) };
    if (marked.end === undefined) return { start: seconds(first.start), end: seconds(first.start) };
    const spans = parts.map(({ start, end }) => ({ start: seconds(start), end: seconds(end) }));
    return { start: seconds(first.start), end: seconds(last.end), ...(parts.length > 1 && { parts: spans }) };
  }

  #find(clip: Clip): Found[] {
    const places = [...this.#map.find(clip), ...this.#map.findBlended(clip)];
    return places.length === 0 && this.isOtherImport ? findInFile(this.now, clip) : places;
  }

  #runs(own: Placed, places: readonly Found[]): Run[] {
    return places.flatMap((place) => {
      const { clip, to, isReversed } = place;
      if (clip.hidden || clip.length === 0) return [];
      const first = startOf(place, own.clip);
      const { start, end } = this.#now.rangeOf({ from: first, to: Math.max(to, first + 1) });
      const source = isReversed ? reversedRange(clip, clip.media.length) : clip;
      const held = { start: own.start + tickAt(own.clip, source.from), end: own.start + tickAt(own.clip, source.to) };
      return [{ start, end, holds: held.start < held.end ? [held] : [] }];
    });
  }

  /** Where the removed material lies, or else the end of the last that came before it and is still known. */
  #near(clips: readonly Placed[], at: Ticks): Ticks {
    const [removed] = clips.flatMap(({ clip }) => this.#find(clip));
    if (removed) return this.#now.rangeOf(removed).start;
    for (const { clip } of markedClips(this.#then, { at: 0, end: at }).reverse()) {
      const place = this.#find(clip).at(-1);
      if (place) return this.#now.rangeOf(place).end;
    }
    return 0;
  }
}
