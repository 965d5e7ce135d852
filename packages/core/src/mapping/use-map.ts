import { isSame } from '../json.js';
import { Ratio } from '../time/ratio.js';
import type { SourceRange } from '../timeline/ops.js';
import { forwardTake, reversedClip, reversedRange } from '../timeline/reversed.js';
import type { Clip, Timeline } from '../timeline/timeline.js';
import { type Found, MaterialMap, repeatsLast } from './material.js';
import { likenessOf, type Passage, passagesIn } from './passages.js';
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
  #passages: Record<'first' | 'second', Map<Clip, Passage>> | undefined;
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
    const before = this.#sources.first.findInTake(clip);
    // Where the material is repeated as often as it was, only which use counts as the repeat has changed, or their order.
    if (isSame(takesIn(places), takesIn(before)) && holdAllOf(clip, byTake, takeOf)) {
      const take = this.#mostAlike(clip, before, places);
      return take === takeOf(clip) ? byTake : places.filter((place) => takeOf(place.clip) === take);
    }
    this.#usesOf ??= usesAmong(this.first.clips);
    const byUse = ofSameUse(places, clip, this.#usesOf(clip));
    return byUse.length > 0 ? byUse.sort((a, b) => repeatsLast(a, b) || a.from - b.from) : byTake;
  }

  /** The take that plays the clip's material amid what the clip did, as when a cold open has become an ending. */
  #mostAlike(clip: Clip, before: readonly Found[], places: readonly Found[]): string {
    this.#passages ??= { first: passagesIn(this.first.clips), second: passagesIn(this.second.clips) };
    const { first, second } = this.#passages;
    const isOwn = (place: Found) => takeOf(place.clip) === takeOf(clip);
    const own = first.get(before.find(isOwn)?.clip ?? clip) ?? clip;
    const likeness = (place: Found) => likenessOf(own, second.get(place.clip) ?? place.clip);
    const [best] = places.toSorted((a, b) => likeness(b) - likeness(a) || Number(isOwn(b)) - Number(isOwn(a)));
    return takeOf(best?.clip ?? clip);
  }
}
