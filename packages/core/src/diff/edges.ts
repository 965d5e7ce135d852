import { Ratio } from '../time/ratio.js';
import type { Ticks } from '../time/ticks.js';
import { firstIndex } from '../timeline/clip-index.js';
import { playing, runsOf } from '../timeline/layers.js';
import type { Timeline } from '../timeline/timeline.js';

const runsIn = ({ clips }: Timeline) => runsOf(playing(clips));

/**
 * The edits that made the clip at a tick begin and end where it does, such as cuts, which leave no step on it.
 * `edits` are the ids in force, from the import on. Only about log2(n) of their timelines are read.
 */
export function editsOfEdges(
  timeline: Timeline,
  tick: Ticks,
  edits: readonly string[],
  timelineAt: (edit: string) => Timeline,
): string[] {
  const run = runsIn(timeline).find(({ clip, start }) => tick >= start && tick < start + clip.length);
  if (!run) return [];
  return (['from', 'to'] as const).flatMap((edge) => {
    const hasEdge = (index: number) =>
      runsIn(timelineAt(edits[index] as string)).some(
        ({ clip }) => clip.take === run.clip.take && Ratio.equal(clip[edge], run.clip[edge]),
      );
    return edits[firstIndex(edits.length, hasEdge)] ?? [];
  });
}
