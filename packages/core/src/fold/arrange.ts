import { ClipIndex, firstIndex } from '../timeline/clip-index.js';
import type { Range } from '../timeline/ops.js';
import { type Clip, lengthOf, withPlacedBy } from '../timeline/timeline.js';

export const hide = (clip: Clip): Clip => (clip.hidden ? clip : { ...clip, hidden: true });

/** How many clips the ranges would play, found without making them. */
export function arrangedCount(clips: readonly Clip[], ranges: readonly Range[]): number {
  const clipIndex = ClipIndex.of(clips);
  const spans = ranges.map((range) => clipIndex.spanOf(range));
  const starts = clips.map((_, index) => clipIndex.positionOf(index));
  const edges = Float64Array.from(new Set([...starts, ...spans.flatMap(({ from, to }) => [from, to])])).sort();
  const before = (position: number) => firstIndex(edges.length, (index) => (edges[index] ?? 0) >= position);
  return spans.reduce((count, { from, to }) => count + before(to) - before(from), 0);
}

/** What lies between two neighbouring edges of the ranges. */
interface Part {
  clips: readonly Clip[];
}

/**
 * For each part, the number of the range in which it is no repeat: where it lies nearest to its old place among
 * the material that plays once, or else the longest, or else the first. So a cold open is the repeat.
 */
function homesOf(parts: readonly Part[], chosen: readonly Part[][]): Map<Part, number> {
  const counts = new Map<Part, number>();
  for (const part of chosen.flat()) counts.set(part, (counts.get(part) ?? 0) + 1);
  const lengthIfOnce = (part: Part) => (counts.get(part) === 1 ? lengthOf(part.clips) : 0);
  const oldPlaces = new Map<Part, number>();
  let place = 0;
  for (const part of parts) {
    oldPlaces.set(part, place);
    place += lengthIfOnce(part);
  }
  place = 0;
  const uses = chosen.flatMap((run, range) => {
    const length = run.reduce((sum, { clips }) => sum + lengthOf(clips), 0);
    return run.map((part) => {
      const distance = Math.abs(place - (oldPlaces.get(part) ?? 0));
      place += lengthIfOnce(part);
      return { part, range, distance, length };
    });
  });
  const bestLast = uses.sort((a, b) => b.distance - a.distance || a.length - b.length || b.range - a.range);
  return new Map(bestLast.map(({ part, range }) => [part, range]));
}

/**
 * Plays the ranges in the order given. What is left out stays, hidden, behind the material that it followed.
 * Material that plays again becomes a take of its own, named after the original and `copyName`.
 * Ops store those names, so they go by the order of play, whichever use is the repeat.
 */
export function arrange(clips: readonly Clip[], ranges: readonly Range[], copyName: string, by: string): Clip[] {
  const clipIndex = ClipIndex.of(clips);
  const spans = ranges.map((range) => clipIndex.spanOf(range));
  const edges = [...new Set([0, clipIndex.whole.to, ...spans.flatMap(({ from, to }) => [from, to])])].sort(
    (a, b) => a - b,
  );
  const edgeIndex = new Map(edges.map((edge, index) => [edge, index]));
  const parts = edges
    .slice(1)
    .map((to, index) => ({ clips: clipIndex.within({ from: edges[index] ?? 0, to }), index, uses: 0 }));
  const chosen = spans.map(({ from, to }) => parts.slice(edgeIndex.get(from), edgeIndex.get(to)));

  const kept = new Set(chosen.flat());
  const leftOut = (index: number) => {
    const part = parts[index];
    return part && !kept.has(part) ? part.clips.map(hide) : [];
  };
  const homes = homesOf(parts, chosen);

  return chosen.flatMap((run, range) =>
    run.flatMap((part) => {
      const name = `${copyName}.${range}`;
      const repeated = (clip: Clip) => withPlacedBy({ ...clip, repeats: [...(clip.repeats ?? []), name] }, by);
      const own = homes.get(part) === range ? part.clips : part.clips.map(repeated);
      if (part.uses++ > 0) return own.map((clip) => ({ ...clip, take: `${clip.take}/${name}` }));
      return [...(part.index === 1 ? leftOut(0) : []), ...own, ...leftOut(part.index + 1)];
    }),
  );
}
