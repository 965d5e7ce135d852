import { useMemo } from 'preact/hooks';
import { useAnswer } from '../api.js';
import type { Side } from './pairing.js';
import { type Transport, useTransport } from './transport.js';

const SLICES = 1000;

/** A bar for each level, about the middle. The square root shows quiet speech beside loud. */
function outlineOf(levels: readonly number[]): string {
  const bar = (level: number, index: number) => {
    const reach = Math.max(0.002, Math.sqrt(Math.min(1, level)) * 0.4);
    return `M${index} ${0.5 - reach}h1v${2 * reach}h-1z`;
  };
  return levels.map(bar).join('');
}

interface Props {
  id: string;
  duration: number;
  side: Side;
  transport: Transport;
}

/** The whole of a sound, with the playhead. A click seeks. */
export function Waveform({ id, duration, side, transport }: Props) {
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
      viewBox={`0 0 ${SLICES} 1`}
      preserveAspectRatio="none"
      onPointerDown={seek}
    >
      <path d={outline} />
      <line x1={x} x2={x} y1={0} y2={1} />
    </svg>
  );
}
