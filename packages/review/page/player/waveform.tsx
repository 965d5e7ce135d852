import { useMemo } from 'preact/hooks';
import { useAnswer } from '../api.js';
import type { Side } from './pairing.js';
import { type Transport, useTransport } from './transport.js';

const SLICES = 1000;

/** A path between -1 and 1, a unit wide for each level. The square root shows quiet speech beside loud. */
export function outlineOf(levels: readonly number[]): string {
  const reaches = levels.map((level) => Math.max(0.01, Math.sqrt(Math.min(1, level))).toFixed(3));
  const upper = reaches.map((reach) => `V-${reach}h1`);
  const lower = reaches.toReversed().map((reach) => `V${reach}h-1`);
  return `M0 0${upper.join('')}${lower.join('')}z`;
}

interface Props {
  id: string;
  duration: number;
  side: Side;
  transport: Transport;
}

/** The whole of a sound, with the playhead. A click seeks. */
export function WholeSound({ id, duration, side, transport }: Props) {
  useTransport(transport);
  const { result } = useAnswer({ call: 'peaks', params: { ref: id, start: 0, end: duration, count: SLICES } });
  const outline = useMemo(() => outlineOf(result ?? []), [result]);
  const x = (transport.at(side).time / duration) * SLICES;
  function seek({ clientX, currentTarget }: PointerEvent & { currentTarget: Element }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    transport.seek(side, ((clientX - left) / width) * duration);
  }
  return (
    <svg
      class="whole-sound"
      role="img"
      aria-label="Waveform"
      viewBox={`0 -1 ${SLICES} 2`}
      preserveAspectRatio="none"
      onPointerDown={seek}
    >
      <path d={outline} />
      <line x1={x} x2={x} y1={-1} y2={1} />
    </svg>
  );
}
