import { useEffect, useState } from 'preact/hooks';
import type { PairingSide } from '#sdk';
import { useAnswer } from '../api.js';
import { Problem } from '../components.js';
import { Media, Rendering } from './media.js';
import type { Side } from './pairing.js';
import { LONG_SECONDS, Parts } from './parts.js';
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
  const round = `${mediaVersion} ${tries}`;
  const { result, error, progress } = useAnswer(request, { round, delay: SETTLE_MS });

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
  const onError = () => setBroken(result?.url);
  const isLong = (facts.duration ?? 0) > LONG_SECONDS;
  if (!result && !isLong) return <Rendering progress={progress} />;
  if (result && facts.kind === 'image')
    return (
      <img src={result.url} onError={onError} {...placed(cut)} alt={`What record ${id} shows`} draggable={false} />
    );
  const playing = { side, transport, isVideo: facts.kind === 'video' };
  return (
    <>
      {facts.kind === 'audio' && (
        <div class="veil">
          <WholeSound {...{ id, side, transport }} duration={facts.duration ?? 0} />
        </div>
      )}
      {result ? (
        <Media file={result} onError={onError} {...playing} />
      ) : (
        <Parts key={JSON.stringify([request, round])} whole={request} progress={progress} {...playing} />
      )}
      <Placeholder side={side} transport={transport} />
    </>
  );
}
