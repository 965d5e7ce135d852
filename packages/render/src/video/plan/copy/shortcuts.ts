import { storedSize } from '../../../formats/mp4/rotation.js';
import type { Chunk } from '../plan.js';
import type { GopSpan } from './copyable-track.js';
import type { Seam } from './seam.js';

/** Looking ahead saves more bytes the longer a seam is. */
const MAX_QUICK_FRAMES = 24;
/** Phones and cameras spend more bits on a pixel than this, so what a quick seam adds is small beside their packets. */
const MIN_QUICK_BITS = 0.15;

function isQuick({ frames, encoding: { codec, size } }: Chunk, spans: readonly GopSpan[]): boolean {
  const sizes = spans.flatMap((span) => ('sizes' in span ? span.sizes : []));
  const bits = 8 * sizes.reduce((sum, bytes) => sum + bytes, 0);
  const isDense = bits > MIN_QUICK_BITS * sizes.length * size.width * size.height;
  return codec === 'h264' && frames <= MAX_QUICK_FRAMES && isDense;
}

/** What can be spared on untouched frames of a track that is copied, given the spans that they lie in. */
export function shortcutsFor(
  chunk: Chunk,
  spans: readonly GopSpan[],
  { rotation }: Seam,
): Pick<Seam, 'asStored' | 'quick'> {
  return { ...(rotation && { asStored: true }), ...(isQuick(chunk, spans) && { quick: true }) };
}

/** A chunk as its filters see it: not turned, if its decoder leaves the frames as they are stored. */
export function asDecoded(chunk: Chunk): Chunk {
  const { source, pieces, encoding } = chunk;
  if (!encoding.seam?.asStored) return chunk;
  const { rotation, ...seam } = encoding.seam;
  const size = storedSize(encoding.size, rotation);
  return {
    ...chunk,
    source: { ...source, size, stored: size, displayed: size },
    pieces: pieces.map((piece) => ({ ...piece, chain: { ...piece.chain, size } })),
    encoding: { ...encoding, size, seam },
  };
}
