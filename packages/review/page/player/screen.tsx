import { useCallback, useEffect, useState } from 'preact/hooks';
import type { PairingSide } from '#sdk';
import { useAnswer } from '../api.js';
import { Problem } from '../components.js';
import type { Side } from './pairing.js';
import { type Transport, useTransport } from './transport.js';
import { WholeSound } from './waveform.js';

/** Holding an arrow key passes through records, and starts a render for none of them. */
const SETTLE_MS = 120;
const UNPLAYABLE = { message: 'The browser cannot play this render', hint: 'It may have left the cache.' };

interface Props {
  cut: PairingSide;
  side: Side;
  format: PairingSide['format'] | undefined;
  full: boolean;
  mediaVersion: string;
  transport: Transport;
}

function Placeholder({ side, transport }: Pick<Props, 'side' | 'transport'>) {
  useTransport(transport);
  return transport.at(side).pace === 0 ? <p class="veil absent">Not in this version</p> : null;
}

/** What `screen.css` needs to lay a still on the frame that it shares with the other side. */
function placed({ facts: { width, height }, placement }: PairingSide) {
  if (!placement) return {};
  const { frame, matrix } = placement;
  const [a, b, c, d, x, y] = matrix;
  const numbers = { 'frame-width': frame.width, 'frame-height': frame.height, width, height, x, y };
  const style = Object.entries({ ...numbers, turn: `matrix(${[a, b, c, d, 0, 0]})` });
  return { class: 'placed', style: Object.fromEntries(style.map(([name, value]) => [`--${name}`, String(value)])) };
}

/** One record's picture or sound, or how far its render has come. */
export function Screen({ cut, side, format, full, mediaVersion, transport }: Props) {
  const { id, facts } = cut;
  const [tries, setTries] = useState(0);
  const [broken, setBroken] = useState<string>();
  useEffect(() => setBroken(undefined), [mediaVersion]);
  const request = { call: 'playable', params: { ref: id, format, full: full && facts.kind === 'video' } } as const;
  const { result, error, progress } = useAnswer(request, { round: `${mediaVersion} ${tries}`, delay: SETTLE_MS });
  const attach = useCallback((player: HTMLMediaElement | null) => transport.attach(side, player), [transport, side]);

  if (error || (result && result.url === broken)) {
    const again = () => {
      setBroken(undefined);
      setTries(tries + 1);
    };
    return (
      <div class="veil">
        <Problem error={error ?? UNPLAYABLE}>
          {!error?.details?.purged && (
            <button type="button" onClick={again}>
              Try again
            </button>
          )}
        </Problem>
      </div>
    );
  }
  if (!result) {
    return (
      <div class="veil working">
        <progress aria-label="Rendering" value={progress || undefined} />
        Rendering{progress ? ` ${Math.round(progress * 100)}%` : '…'}
      </div>
    );
  }
  const media = { src: result.url, onError: () => setBroken(result.url) };
  if (facts.kind === 'image')
    return <img {...media} {...placed(cut)} alt={`What record ${id} shows`} draggable={false} />;
  return (
    <>
      {facts.kind === 'audio' ? (
        <div class="veil">
          <WholeSound {...{ id, side, transport }} duration={facts.duration ?? 0} />
          <audio {...media} ref={attach} preload="auto" />
        </div>
      ) : (
        <video {...media} ref={attach} preload="auto" playsInline tabIndex={-1} onClick={() => transport.toggle()} />
      )}
      <Placeholder side={side} transport={transport} />
    </>
  );
}
