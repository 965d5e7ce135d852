import { append } from '../mapping/material.js';
import { Ratio } from '../time/ratio.js';
import { firstIndex } from '../timeline/clip-index.js';
import { type Part, reversedPart, sourceOf } from './match.js';

/** A part as it runs in its source, whichever way it plays. */
type Forward = Part & { playsBackwards?: boolean };

const forward = (part: Part): Forward =>
  part.clip.media.reversed ? { ...reversedPart(part), playsBackwards: true } : part;
const asPlayed = (part: Forward): Part => (part.playsBackwards ? reversedPart(part) : part);

/** Each source's material in source order, and none of it twice. */
function eachOnce(parts: readonly Forward[]): Map<string, Forward[]> {
  const bySource = new Map<string, Forward[]>();
  for (const part of parts.toSorted((x, y) => Ratio.compare(x.from, y.from))) {
    const source = sourceOf(part.clip);
    const from = Ratio.max(part.from, bySource.get(source)?.at(-1)?.to ?? part.from);
    if (Ratio.compare(from, part.to) < 0) append(bySource, source, { ...part, from });
  }
  return bySource;
}

/** Of the parts that a match left over on one side, those whose material plays among the `others` all the same. */
export function repeatsOf(leftOver: readonly Part[], others: readonly Part[]): [repeat: Part, original: Part][] {
  if (leftOver.length === 0) return [];
  const bySource = eachOnce(others.map(forward));
  return leftOver.map(forward).flatMap((part) => {
    const held = bySource.get(sourceOf(part.clip)) ?? [];
    const first = firstIndex(held.length, (index) => Ratio.compare((held[index] as Part).to, part.from) > 0);
    const last = firstIndex(held.length, (index) => Ratio.compare((held[index] as Part).from, part.to) >= 0);
    return held.slice(first, last).map((other): [Part, Part] => {
      const shared = { from: Ratio.max(part.from, other.from), to: Ratio.min(part.to, other.to) };
      return [asPlayed({ ...part, ...shared }), asPlayed({ ...other, ...shared })];
    });
  });
}
