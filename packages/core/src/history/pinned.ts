import { isSame } from '../json.js';
import type { Found } from '../mapping/material.js';
import { inFilesOf, isInOtherFiles, swapsBetween } from '../mapping/relinked.js';
import { SourceIndex } from '../mapping/source-index.js';
import { ofSameUse } from '../mapping/uses.js';
import { secondsOf } from '../time/format.js';
import { Ratio } from '../time/ratio.js';
import type { Ticks } from '../time/ticks.js';
import { ClipIndex, sourceAt, tickAt } from '../timeline/clip-index.js';
import { footageOf, type Media } from '../timeline/media.js';
import type { Range } from '../timeline/ops.js';
import { merged } from '../timeline/ranges.js';
import { originalTake, reversedRange } from '../timeline/reversed.js';
import { type Clip, type Placed, placed, type Timeline } from '../timeline/timeline.js';
import { excerptWith, freezeName, type MarkedMaterial, markedClips } from './marked.js';
import type { NotePlace } from './notes.js';

/** Ticks of the later timeline, with the marked ticks that they play, and the `repeats` of their clip. */
interface Run extends Range {
  holds: Range[];
  repeats: readonly string[];
}

const lengthOf = (ranges: readonly Range[]) => ranges.reduce((sum, { start, end }) => sum + end - start, 0);

const runsOn = (last: Run, next: Run) =>
  next.start <= last.end && (isSame(last.repeats, next.repeats) || next.holds[0]?.start === last.holds.at(-1)?.end);

/** Of material that has been repeated since, one playing: the most whole, or else the one that is no repeat. */
function once(pieces: readonly Run[]): Range[] {
  const runs: Run[] = [];
  for (const piece of pieces.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && runsOn(last, piece)) {
      Object.assign(last, { end: Math.max(last.end, piece.end), repeats: piece.repeats });
      last.holds.push(...piece.holds);
    } else runs.push(piece);
  }
  const best = runs.sort((a, b) => lengthOf(b.holds) - lengthOf(a.holds) || a.repeats.length - b.repeats.length);
  let held: Range[] = [];
  return best.filter(({ holds }, index) => {
    const before = lengthOf(held);
    held = merged([...held, ...holds]);
    return index === 0 || lengthOf(held) > before;
  });
}

const touch = (a: Range, b: Range) => a.start <= b.end && b.start <= a.end;

/** Where a place begins. One that begins within a frame, as a slowed one may, takes in the tick that shows that frame. */
function startOf({ clip, position, from, isReversed }: Found, marked: Clip): number {
  const frame = Ratio.floor((isReversed ? reversedRange(marked, clip.media.length) : marked).from);
  const shows = (at: number) =>
    at >= position && at < position + clip.length && Ratio.floor(sourceAt(clip, at - position)) === frame;
  // A fast clip may step over the frame, which is not a cut.
  return !shows(from) && shows(from - 1) ? from - 1 : Math.min(from, position + clip.length - 1);
}

/** Where a note was written. */
export interface PinOrigin {
  /** Another import, such as a cut that has come back from an editor, names its takes anew, so only the file tells. */
  isOtherImport: boolean;
  /** Read only for a note on material that the later timeline has never had. */
  timeline(): Timeline;
}

/** Finds on one timeline what was marked on any other of the same piece. */
export class PinFinder {
  readonly #index: ClipIndex;
  readonly #sources: SourceIndex;
  /** By their footage. */
  readonly #files: Map<string, Media>;

  constructor(private readonly now: Timeline) {
    this.#index = ClipIndex.of(now.clips);
    this.#sources = new SourceIndex(now.clips);
    this.#files = new Map(now.clips.map(({ media }) => [footageOf(media), media]));
  }

  place({ at, end, excerpt, uses, freezes }: MarkedMaterial, origin: PinOrigin): NotePlace {
    if (at === undefined || this.now.kind === 'image') return { start: null, end: null };
    const then = this.#inPresentFiles(excerpt, origin);
    const marked = placed(then.clips);
    const places = marked.map(({ clip }, index) => {
      const all = this.#find(clip, then, origin);
      const own = ofSameUse(all, clip, uses[index]);
      // A note on a repeat that this timeline never had goes to the material itself.
      return own.length > 0 ? own : all;
    });
    const playing = once(marked.flatMap((own, index) => this.#runs(own, places[index] ?? [])));
    const isHeldSince = ({ clip }: Found) => clip.media.frozen && clip.media.size && !freezes.has(freezeName(clip));
    const frozen = marked.flatMap((own) => this.#runs(own, this.#sources.find(own.clip).filter(isHeldSince)));
    const held = playing.length > 0 ? frozen.filter((run) => playing.some((part) => touch(part, run))) : once(frozen);

    const seconds = (tick: Ticks) => secondsOf(tick, this.now.rate);
    const parts = merged([...playing, ...held]).map(({ start, end }) => ({ start: seconds(start), end: seconds(end) }));
    const [first, last] = [parts[0], parts.at(-1)];
    if (first && end === undefined) return { start: first.start, end: first.start };
    if (first && last) return { start: first.start, end: last.end, ...(parts.length > 1 && { parts }) };
    const [removed] = places.flat();
    const near = removed ? this.#index.rangeOf(removed).start : this.#endOfWhatCameBefore(at, origin);
    return { start: null, end: null, cut: true, near: seconds(near) };
  }

  #inPresentFiles(then: Timeline, { isOtherImport }: PinOrigin): Timeline {
    const swaps = new Map(swapsBetween(then, this.now));
    // One of two imports may have been relinked.
    for (const { take, media: was } of isOtherImport ? then.clips : []) {
      const [name, is = was] = [originalTake(take), this.#files.get(footageOf(was))];
      if (is.sha256 !== was.sha256 && !swaps.has(name)) swaps.set(name, { was, is });
    }
    return inFilesOf(then, this.now, swaps);
  }

  #find(marked: Clip, then: Timeline, { isOtherImport }: PinOrigin): Found[] {
    const places = this.#sources.findInTake(marked, isInOtherFiles(then));
    if (places.length > 0 || !isOtherImport || marked.media.generated) return places;
    return this.#sources.find(marked, isInOtherFiles(then));
  }

  #runs(own: Placed, places: readonly Found[]): Run[] {
    return places.flatMap((place) => {
      const { clip, to, isReversed } = place;
      if (clip.hidden || clip.length === 0) return [];
      const first = startOf(place, own.clip);
      const source = isReversed ? reversedRange(clip, clip.media.length) : clip;
      const held = { start: own.start + tickAt(own.clip, source.from), end: own.start + tickAt(own.clip, source.to) };
      const range = this.#index.rangeOf({ from: first, to: Math.max(to, first + 1) });
      return { ...range, holds: [held], repeats: clip.repeats ?? [] };
    });
  }

  #endOfWhatCameBefore(at: Ticks, origin: PinOrigin): Ticks {
    const whole = origin.timeline();
    for (const clip of markedClips(whole, { at: 0, end: at }).reverse()) {
      const then = this.#inPresentFiles(excerptWith(whole, [clip]), origin);
      const place = this.#find(then.clips[0] as Clip, then, origin).at(-1);
      if (place) return this.#index.rangeOf(place).end;
    }
    return 0;
  }
}
