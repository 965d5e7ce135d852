import { Ratio } from '../time/ratio.js';
import type { SourceRange } from '../timeline/ops.js';
import { originalTake } from '../timeline/reversed.js';
import type { Clip } from '../timeline/timeline.js';
import { inFile } from './source-index.js';

/** A stretch of a file that neighbouring clips hold without a jump, removed or not. */
export type Passage = Pick<SourceRange, 'from' | 'to'>;

const continues = (before: Clip, clip: Clip) =>
  originalTake(before.take) === originalTake(clip.take) &&
  before.media.reversed === clip.media.reversed &&
  Ratio.equal(before.to, clip.from);

/** The passage that each clip is part of. */
export function passagesIn(clips: readonly Clip[]): Map<Clip, Passage> {
  const passages = new Map<Clip, Passage>();
  for (const [index, clip] of clips.entries()) {
    const before = clips[index - 1];
    const { from, to } = inFile(clip, clip);
    const passage = (before && continues(before, clip) && passages.get(before)) || { from, to };
    passages.set(clip, Object.assign(passage, { from: Ratio.min(passage.from, from), to: Ratio.max(passage.to, to) }));
  }
  return passages;
}

/** From 1 for the same passage down to 0 or less for two that have nothing in common. */
export function likenessOf(a: Passage, b: Passage): number {
  const shared = Ratio.sub(Ratio.min(a.to, b.to), Ratio.max(a.from, b.from));
  const spanned = Ratio.sub(Ratio.max(a.to, b.to), Ratio.min(a.from, b.from));
  return Ratio.toNumber(shared) / Ratio.toNumber(spanned);
}
