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

/** Plays a long piece a part at a time, from wherever the playhead is, until the whole has been rendered. */
export function Parts({ whole, progress, ...media }: Props) {
  const { side, transport } = media;
  useTransport(transport);
  const [queue] = useState(() => new Queue<'playable'>());
  const requestFrom = (start: number) =>
    start < transport.durationOf(side)
      ? { ...whole, params: { ...whole.params, part: { start, end: start + PART_SECONDS } } }
      : null;
  const start = Math.floor((transport.at(side).time + INSIDE_FRAME) / PART_SECONDS) * PART_SECONDS;
  const { result: present } = useQueued(queue, `${start}`, requestFrom(start));
  const { result: next } = useQueued(queue, `${start + PART_SECONDS}`, requestFrom(start + PART_SECONDS));
  return (
    <>
      {[present, next].map(
        (file, place) => file && <Media key={file.start} file={file} isNext={place > 0} {...media} />,
      )}
      <Rendering progress={present && progress} isBehind={present !== undefined} />
    </>
  );
}
