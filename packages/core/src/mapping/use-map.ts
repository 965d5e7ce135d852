import { isSame } from '../json.js';
import { Ratio } from '../time/ratio.js';
import type { SourceRange } from '../timeline/ops.js';
import { forwardTake, reversedClip, reversedRange } from '../timeline/reversed.js';
import type { Clip, Timeline } from '../timeline/timeline.js';
import { type Found, MaterialMap, repeatsLast } from './material.js';
import { isInOtherFiles } from './relinked.js';
import { SourceIndex } from './source-index.js';
import { ofSameUse, repeatName, repeatsIn, usesAmong } from './uses.js';

/** Whether the places hold all of a clip's material under its own name. */
function holdAllOf(clip: Clip, places: readonly Found[], nameOf: (clip: Clip) => string): boolean {
  let missing = Ratio.sub(clip.to, clip.from);
  for (const { clip: other, isReversed } of places) {
    if (nameOf(other) !== nameOf(clip)) continue;
    const { from, to } = isReversed ? reversedRange(other, other.media.length) : other;
    missing = Ratio.sub(missing, Ratio.sub(Ratio.min(to, clip.to), Ratio.max(from, clip.from)));
  }
  return Ratio.compare(missing, Ratio.ZERO) <= 0;
}

const takeOf = ({ take }: Clip) => forwardTake(take);
const takesIn = (places: readonly Found[]) => [...new Set(places.map(({ clip }) => takeOf(clip)))].sort();

const isClip = (range: SourceRange): range is Clip => 'media' in range;

/** A `MaterialMap` that is right too where the two timelines repeat different material, as after an amended `keep`. */
export class UseMap extends MaterialMap {
  readonly #bothRepeat: boolean;
  #onFirst: MaterialMap | undefined;
  #sources: Record<'first' | 'second', SourceIndex> | undefined;
  #usesOf: ReturnType<typeof usesAmong> | undefined;

  constructor(
    private readonly first: Timeline,
    private readonly second: Timeline,
  ) {
    super(first, second);
    this.#bothRepeat = repeatsIn(first.clips).length > 0 && repeatsIn(second.clips).length > 0;
  }

  override find(range: SourceRange): Found[] {
    if (!this.#bothRepeat) return super.find(range);
    const clips = isClip(range) ? [range] : this.#clipsIn(range);
    return clips.length === 0 ? super.find(range) : clips.flatMap((clip) => this.#findClip(clip));
  }

  /** The parts of the first timeline's clips that lie in the range, as it runs. */
  #clipsIn(range: SourceRange): Clip[] {
    this.#onFirst ??= new MaterialMap(this.first, this.first);
    return this.#onFirst.find(range).map(({ clip, isReversed }) => {
      const own = isReversed ? reversedClip(clip) : clip;
      return { ...own, from: Ratio.max(own.from, range.from), to: Ratio.min(own.to, range.to) };
    });
  }

  #findClip(clip: Clip): Found[] {
    const byTake = super.find(clip);
    if (holdAllOf(clip, byTake, repeatName)) return byTake;
    const indexOf = ({ clips }: Timeline) => new SourceIndex(clips, { withTransitions: false });
    this.#sources ??= { first: indexOf(this.first), second: indexOf(this.second) };
    const places = this.#sources.second.findInTake(clip, isInOtherFiles(this.first));
    // Where the material is repeated just as it was, a change elsewhere has only made another use count as the repeat.
    const isAsItWas = isSame(takesIn(places), takesIn(this.#sources.first.findInTake(clip)));
    if (isAsItWas && holdAllOf(clip, byTake, takeOf)) return byTake;
    this.#usesOf ??= usesAmong(this.first.clips);
    const byUse = ofSameUse(places, clip, this.#usesOf(clip));
    return byUse.length > 0 ? byUse.sort((a, b) => repeatsLast(a, b) || a.from - b.from) : byTake;
  }
}
