import { Ratio, type Size, type Ticks } from '#core';
import { positionAt } from '../probe/packet-index.js';
import type { Filter } from '../steps/filter.js';

/** What a clip's steps do to its frames. */
export interface Look {
  filters: Filter[];
  /** The hashes of the stored files that the filters draw on. */
  reads: string[];
  /** The frame that comes out. */
  size: Size;
}

/** A run of output frames, of which frame `i` shows source tick `floor(at + i * perTick)`. */
export interface Piece {
  at: Ratio;
  perTick: Ratio;
  length: Ticks;
  look: Look;
}

const timeAt = ({ at, perTick }: Piece, frame: Ticks) => Ratio.add(at, Ratio.mul(perTick, [frame, 1]));

export const firstTick = (piece: Piece): Ticks => Ratio.floor(piece.at);
export const lastTick = (piece: Piece): Ticks => Ratio.floor(timeAt(piece, piece.length - 1));

/** Frames `start` to `end` of a piece, written in the one way that all pieces which show the same frames share. */
export function slice(piece: Piece, start: Ticks, end: Ticks): Piece {
  const steps = piece.perTick[1];
  const at = Ratio.of(Ratio.floor(Ratio.mul(timeAt(piece, start), [steps, 1])), steps);
  return { ...piece, at, length: end - start };
}

/** Whether `next` shows just what `piece` would if it were longer. Equal looks must be one object. */
export function continues(piece: Piece, next: Piece): boolean {
  return (
    piece.look === next.look &&
    Ratio.equal(piece.perTick, next.perTick) &&
    Ratio.equal(timeAt(piece, piece.length), next.at)
  );
}

/** A piece cut at the edges of the grid's cells. */
export function* byCell(piece: Piece, grid: readonly Ticks[]): Generator<{ cell: number; piece: Piece }> {
  for (let start = 0; start < piece.length; ) {
    const cell = positionAt(grid, Ratio.floor(timeAt(piece, start)), (tick) => tick);
    const edge = grid[cell + 1];
    const before = edge === undefined ? Infinity : Ratio.ceil(Ratio.div(Ratio.sub([edge, 1], piece.at), piece.perTick));
    const end = Math.min(piece.length, Math.max(start + 1, before));
    yield { cell, piece: slice(piece, start, end) };
    start = end;
  }
}
