import { useMemo } from 'preact/hooks';
import type { Span } from '#sdk';
import { outlineOf } from '../player/waveform.js';
import { Queue, useQueued } from '../queue.js';
import { placed, px, stepFor, tilesIn, type Viewport } from './viewport.js';

const PEAKS_IN_TILE = 256;
const TILE_PIXELS = 256;

const peaks = new Queue<'peaks'>();

interface Props {
  id: string;
  view: Viewport;
  mediaVersion: string;
}

function Tile({ id, view, mediaVersion, start, end }: Props & Span) {
  const request = { call: 'peaks', params: { ref: id, start, end, count: PEAKS_IN_TILE } } as const;
  const { result: levels } = useQueued(peaks, `${mediaVersion} ${id} ${start} ${end}`, request);
  const outline = useMemo(() => levels && outlineOf(levels), [levels]);
  if (!outline) return null;
  const style = placed({ start, end }, view);
  return (
    <svg class="peaks" style={style} viewBox={`0 -1 ${PEAKS_IN_TILE} 2`} preserveAspectRatio="none" aria-hidden="true">
      <path d={outline} />
    </svg>
  );
}

/** The sound as it is mixed, in tiles that are asked for as they come into view. */
export function Waveform({ duration, ...props }: Props & { duration: number }) {
  const { view } = props;
  return (
    <div class="wave" style={{ width: px(duration * view.scale) }}>
      {tilesIn({ start: view.start, end: Math.min(view.end, duration) }, stepFor(TILE_PIXELS, view)).map((tile) => (
        <Tile key={`${tile.start} ${tile.end}`} {...props} {...tile} />
      ))}
    </div>
  );
}
