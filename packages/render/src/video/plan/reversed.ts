import type { Ticks } from '#core';
import type { Source } from '../../source/video/conform.js';
import type { Sampling } from '../../types/colour.js';
import { byCell, layersOf, type Piece, slice } from './pieces.js';

/** ffmpeg holds every frame that it reverses, so a cell has no more than this: two seconds of 1080p at 30 fps. */
const MAX_CELL_BYTES = 192 * 2 ** 20;
const SAMPLES_PER_PIXEL = { '420': 1.5, '422': 2, '444': 3 };

export const bytesPerPixel = ({ bits, chroma }: Sampling, alpha = false): number =>
  (SAMPLES_PER_PIXEL[chroma] + (alpha ? 1 : 0)) * (bits > 8 ? 2 : 1);

/** A frame as it is decoded. Where the record does not say how deep it is, the deepest usual kind is assumed. */
export function frameBytes({ stored, transparent, sampling = { bits: 10, chroma: '422' } }: Source): number {
  return stored.width * stored.height * bytesPerPixel(sampling, transparent);
}

/** A source's grid counted from its end, with each cell in parts that are small enough to reverse. */
export function reversedGrid(grid: readonly Ticks[], source: Source): Ticks[] {
  const most = Math.max(1, Math.floor(MAX_CELL_BYTES / frameBytes(source)));
  return grid.toReversed().flatMap((start, fromEnd) => {
    const end = grid[grid.length - fromEnd] ?? source.length;
    const parts = Math.ceil((end - start) / most);
    return Array.from({ length: parts }, (_, part) => source.length - end + Math.floor((part * (end - start)) / parts));
  });
}

export const hasReversedLayer = (piece: Piece): boolean =>
  layersOf(piece).some((layer) => layer.indexed.source.reversed || hasReversedLayer(layer.piece));

/** The frames of a piece at which one of its reversed layers leaves a cell. */
function layerEdges(piece: Piece): Ticks[] {
  return layersOf(piece).flatMap(({ indexed, piece: own }) => {
    const edges = layerEdges(own);
    let end = 0;
    for (const { piece: part } of indexed.source.reversed ? byCell(own, indexed.grid) : []) {
      end += part.length;
      edges.push(end);
    }
    return edges;
  });
}

/** A piece cut so that each of its reversed layers stays in one cell. */
export function byReversedLayers(piece: Piece): Piece[] {
  if (!hasReversedLayer(piece)) return [piece];
  const ends = [...new Set([...layerEdges(piece), piece.length])].sort((a, b) => a - b);
  return ends.map((end, position) => slice(piece, ends[position - 1] ?? 0, end));
}
