import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Side } from './pairing.js';
import type { Transport } from './transport.js';

interface Props {
  /** With `start` and `end`, it holds only those seconds of the piece. */
  file: { url: string; start?: number; end?: number };
  isVideo: boolean;
  side: Side;
  transport: Transport;
  /** It is only loaded, to be ready when its time comes. */
  isNext?: boolean;
  onError?(): void;
}

/** A file that plays as the transport tells it. */
export function Media({ file, isVideo, side, transport, isNext = false, onError }: Props) {
  const { url, start = 0, end = Number.POSITIVE_INFINITY } = file;
  const ref = useRef<HTMLVideoElement>(null);
  useLayoutEffect(() => {
    if (ref.current && !isNext) return transport.attach(side, { element: ref.current, start, end });
  }, [transport, side, url, isNext]);
  const shared = { ref, src: url, preload: 'auto', onError } as const;
  if (!isVideo) return <audio {...shared} />;
  return <video {...shared} hidden={isNext} playsInline tabIndex={-1} onClick={() => transport.toggle()} />;
}

export function Rendering({ progress, isBehind = false }: { progress?: number; isBehind?: boolean }) {
  return (
    <div class={isBehind ? 'rendering-rest' : 'veil working'}>
      <progress aria-label="Rendering" value={progress || undefined} />
      {isBehind ? 'Rendering the rest' : 'Rendering'}
      {progress ? ` ${Math.round(progress * 100)}%` : '…'}
    </div>
  );
}
