import type { Span, TimelineClip, Tracks } from '#sdk';
import { clamp } from '../clamp.js';
import { Queue, useQueued } from '../queue.js';
import { blocksIn, indexAt, partIn, placed, stepFor, tilesIn, type Viewport } from './viewport.js';

/** The height of the picture's row, for which the frames are spaced. */
const HEIGHT = 40;
const LEAST_PIXELS = 24;

const frames = new Queue<'sourceFrame'>();

interface Shown extends Span {
  source: string;
  time: number;
}

function sourceTimeAt({ start, speed, sourceStart, sourceEnd }: TimelineClip, time: number): number {
  return (speed < 0 ? sourceEnd : sourceStart) + (time - start) * speed;
}

/** Frames lie on a grid of their source's time, so after a cut the same ones serve. Each is of material that plays. */
function framesOf(clip: TimelineClip, view: Viewport, pixels: number): Shown[] {
  const { source, speed, sourceStart, sourceEnd } = clip;
  const seen = partIn(clip, view);
  if (speed === 0 || sourceStart === sourceEnd) return [{ ...clip, time: sourceStart }];
  const [from, to] = [sourceTimeAt(clip, seen.start), sourceTimeAt(clip, seen.end)];
  const timeOf = (inSource: number) =>
    clip.start + (clamp(inSource, sourceStart, sourceEnd) - sourceTimeAt(clip, clip.start)) / speed;
  const step = stepFor(pixels * Math.abs(speed), view);
  return tilesIn({ start: Math.min(from, to), end: Math.max(from, to) }, step).map((tile) => {
    const ends = [timeOf(tile.start), timeOf(tile.end)];
    return { source, time: Math.max(tile.start, sourceStart), start: Math.min(...ends), end: Math.max(...ends) };
  });
}

/** Clips that are too thin for a frame of their own share one: that of the clip in the middle of each stretch. */
function framesInView(clips: readonly TimelineClip[], shapes: Tracks['shapes'], view: Viewport): Shown[] {
  return blocksIn(clips, view, { pixels: LEAST_PIXELS }).flatMap((block) => {
    const clip = clips[block.first] as TimelineClip;
    const pixels = Math.max(LEAST_PIXELS, HEIGHT * (shapes[clip.source] ?? 1));
    if (block.first === block.last) return framesOf(clip, view, pixels);
    return tilesIn(partIn(block, view), stepFor(pixels, view)).map((tile) => {
      const { start, end } = partIn(tile, block);
      const { source, sourceStart } = clips[indexAt(clips, block, (start + end) / 2)] as TimelineClip;
      return { source, time: sourceStart, start, end };
    });
  });
}

interface Props {
  id: string;
  view: Viewport;
  mediaVersion: string;
}

function Frame({ id, view, mediaVersion, source, time, start, end }: Props & Shown) {
  const request = { call: 'sourceFrame', params: { ref: id, source, time } } as const;
  const { result } = useQueued(frames, `${mediaVersion} ${source} ${time}`, request);
  if (!result) return null;
  return <span class="frame" style={{ ...placed({ start, end }, view), backgroundImage: `url("${result.url}")` }} />;
}

/** Thumbnails for the clips in view. */
export function Frames({ clips, shapes, ...props }: Props & Pick<Tracks, 'shapes'> & { clips: TimelineClip[] }) {
  return (
    <div aria-hidden="true">
      {blocksIn(clips, props.view, { pixels: LEAST_PIXELS }).map((block) => (
        <span key={block.first} class="fill" style={placed(partIn(block, props.view), props.view)} />
      ))}
      {framesInView(clips, shapes, props.view)
        .filter(({ source, start, end }) => source in shapes && (end - start) * props.view.scale >= 2)
        .map(({ source, time, start, end }) => (
          <Frame key={`${source} ${time} ${start}`} {...props} {...{ source, time, start, end }} />
        ))}
    </div>
  );
}
