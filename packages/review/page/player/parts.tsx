import { useState } from 'preact/hooks';
import type { Request } from '../api.js';
import { Queue, useQueued } from '../queue.js';
import { Media, Rendering } from './media.js';
import type { Side } from './pairing.js';
import { INSIDE_FRAME, type Transport, useTransport } from './transport.js';

const PART_SECONDS = 15;
/** A shorter piece is whole almost as soon as a part of it would be. */
export const LONG_SECONDS = 4 * PART_SECONDS;

interface Props {
  /** The request for the whole piece, and how far that has come. */
  whole: Request<'playable'>;
  progress: number | undefined;
  isVideo: boolean;
  side: Side;
  transport: Transport;
}

function Part({
  whole,
  progress,
  queue,
  start,
  ...media
}: Props & { queue: Queue<'playable'>; start: number; isNext: boolean }) {
  const part = { start, end: start + PART_SECONDS };
  const { result } = useQueued(queue, `${start}`, { ...whole, params: { ...whole.params, part } });
  return (
    <>
      {result && <Media file={result} {...media} />}
      {!media.isNext && <Rendering progress={result && progress} isBehind={result !== undefined} />}
    </>
  );
}

/** Plays a long piece a part at a time, from wherever the playhead is, until the whole has been rendered. */
export function Parts(props: Props) {
  const { side, transport } = props;
  useTransport(transport);
  const [queue] = useState(() => new Queue<'playable'>());
  const first = Math.floor((transport.at(side).time + INSIDE_FRAME) / PART_SECONDS) * PART_SECONDS;
  const starts = [first, first + PART_SECONDS].filter((start) => start < transport.durationOf(side));
  return (
    <>
      {starts.map((start) => (
        <Part key={start} {...props} {...{ queue, start }} isNext={start > first} />
      ))}
    </>
  );
}
