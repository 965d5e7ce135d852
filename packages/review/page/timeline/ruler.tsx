import type { Pairing } from '#sdk';
import { formatTime } from '../format.js';
import type { Side } from '../player/pairing.js';
import { type Transport, useTransport } from '../player/transport.js';
import { isInView, placed, px, tilesIn, type Viewport } from './viewport.js';

const [TICK_PIXELS, LABEL_PIXELS] = [70, 48];
const TICK_SECONDS = [0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const BAND_PIXELS = 4;

interface Props {
  side: Side;
  view: Viewport;
  transport: Transport;
}

/** A tick too near the end has no room for its time. */
export function Ticks({ view, duration }: { view: Viewport; duration: number }) {
  const least = TICK_PIXELS / view.scale;
  const every = TICK_SECONDS.find((seconds) => seconds >= least) ?? least;
  return (
    <div aria-hidden="true">
      {tilesIn(view, every).map(({ start }) => (
        <span key={start} class="tick" style={{ left: px(start * view.scale) }}>
          {(duration - start) * view.scale >= LABEL_PIXELS && formatTime(start, every < 1)}
        </span>
      ))}
    </div>
  );
}

/** A range input, so that pointer, keyboard and screen reader all seek alike. */
export function Scrubber({ side, name, view, transport }: Props & { name: string }) {
  useTransport(transport);
  const [{ time }, duration] = [transport.at(side), transport.durationOf(side)];
  return (
    <input
      type="range"
      style={{ width: px(duration * view.scale) }}
      aria-label={`Seek ${name}`}
      aria-valuetext={formatTime(time)}
      max={duration}
      step="any"
      value={time}
      onInput={({ currentTarget }) => transport.seek(side, currentTarget.valueAsNumber)}
    />
  );
}

/** It listens to the transport itself, so that playing draws no track again. */
export function Playhead({ side, view, transport }: Props) {
  useTransport(transport);
  const translate = px(transport.at(side).time * view.scale);
  return <span class={side === transport.lead ? 'playhead leads' : 'playhead'} style={{ translate }} />;
}

/** The links in view, with each run of thin ones that follow each other on both sides as one. */
function linksIn(links: Pairing['links'], view: Viewport): Pairing['links'] {
  const least = BAND_PIXELS / view.scale;
  const shown: Pairing['links'] = [];
  for (const { a, b } of links) {
    if (!isInView({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }, view)) continue;
    const last = shown.at(-1);
    const follows = last && Math.abs(a.start - last.a.end) < least && Math.abs(b.start - last.b.end) < least;
    if (follows && b.end - b.start < least) [last.a.end, last.b.end] = [a.end, b.end];
    else shown.push({ a: { ...a }, b: { ...b } });
  }
  return shown;
}

/** Bands that join the same material on the two sides. */
export function Bands({ links, view }: Pick<Pairing, 'links'> & { view: Viewport }) {
  const x = (time: number) => ((time - view.start) * view.scale).toFixed(1);
  const outlines = linksIn(links, view).map(({ a, b }) => {
    const [a0, a1, b0, b1] = [a.start, a.end, b.start, b.end].map(x);
    return `M${a0} 0H${a1}C${a1} 1 ${b1} 1 ${b1} 2H${b0}C${b0} 1 ${a0} 1 ${a0} 0`;
  });
  return (
    <svg
      class="bands"
      style={placed(view, view)}
      viewBox={`0 0 ${x(view.end)} 2`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      <path d={outlines.join('')} />
    </svg>
  );
}
