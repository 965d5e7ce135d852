import { Ratio } from '../time/ratio.js';
import { firstIndex } from '../timeline/clip-index.js';
import { isTransition, layerOf } from '../timeline/layers.js';
import type { SourceRange } from '../timeline/ops.js';
import { originalTake, reversedRange } from '../timeline/reversed.js';
import type { Clip } from '../timeline/timeline.js';
import { append, type Found, insideFile, nearestPlaceOf, placeOf } from './material.js';

/** A clip with its material as that runs in the file. `reach` is the latest end of it and of all that start sooner. */
interface Entry extends Pick<Found, 'clip' | 'position'>, Pick<SourceRange, 'from' | 'to'> {
  reach: Ratio;
}

/** A range of a clip's take as it runs in the file, or the other way round. */
export const inFile = (range: SourceRange, { media }: Clip) =>
  media.reversed ? reversedRange(range, media.length) : range;
const isBefore = (a: Ratio, b: Ratio) => Ratio.compare(a, b) < 0;

function blendedIn(host: Clip): Clip[] {
  const { hidden, repeats } = host;
  return host.sound.filter(isTransition).map(({ layer }) => ({ ...layerOf(host, layer), hidden, repeats }));
}

/** Finds clips by the part of a file that they hold. Unlike `MaterialMap`, it does not go by the names of takes. */
export class SourceIndex {
  /** By the file's hash, in the file's order. */
  readonly #entries = new Map<string, Entry[]>();

  constructor(clips: readonly Clip[], { withTransitions = true } = {}) {
    let position = 0;
    for (const host of clips) {
      for (const clip of withTransitions ? [host, ...blendedIn(host)] : [host]) {
        const { from, to } = inFile(clip, clip);
        append(this.#entries, clip.media.sha256, { clip, position, from, to, reach: to });
      }
      position += host.length;
    }
    for (const entries of this.#entries.values()) {
      let reach = Ratio.ZERO;
      for (const entry of entries.sort((a, b) => Ratio.compare(a.from, b.from))) {
        reach = entry.reach = Ratio.max(reach, entry.to);
      }
    }
  }

  /** Every place that holds part of a clip's material, removed or not. After a relink, its edges are to be rounded. */
  find(wanted: Clip, isRelinked = false): Found[] {
    const entries = this.#entries.get(wanted.media.sha256) ?? [];
    const range = insideFile(inFile(wanted, wanted), wanted.media.length);
    const first = firstIndex(entries.length, (index) => isBefore(range.from, (entries[index] as Entry).reach));
    const last = firstIndex(entries.length, (index) => !isBefore((entries[index] as Entry).from, range.to));
    return entries
      .slice(first, last)
      .filter(({ to }) => isBefore(range.from, to))
      .map((entry) => ({
        ...(isRelinked ? nearestPlaceOf : placeOf)(entry, inFile(range, entry.clip)),
        isReversed: entry.clip.media.reversed !== wanted.media.reversed,
      }));
  }

  /** Those that are the clip's own take or were made from it, and not of another `insert` of the file. */
  findInTake(wanted: Clip, isRelinked = false): Found[] {
    return this.find(wanted, isRelinked).filter(({ clip }) => originalTake(clip.take) === originalTake(wanted.take));
  }
}
