import type { Range } from '../../timeline/ops.js';

/** The ticks in which the same captions are on screen. They come in order of their starts. */
export function captionIntervals<Caption extends Range>(
  captions: readonly Caption[],
): (Range & { showing: Caption[] })[] {
  const edges = [...new Set(captions.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  let [showing, next] = [captions.slice(0, 0), 0];
  return edges.slice(0, -1).flatMap((start, index) => {
    const begun = [...showing];
    for (let caption = captions[next]; caption && caption.start <= start; caption = captions[++next])
      begun.push(caption);
    showing = begun.filter(({ end }) => end > start);
    return showing.length === 0 ? [] : [{ start, end: edges[index + 1] ?? start, showing }];
  });
}
