import { merged, type Range } from '#core';
import type { Mix } from '../plan/music.js';
import type { AudioPlan } from '../plan/plan.js';
import type { Envelope } from './envelope.js';

export type Material = AudioPlan['piece']['materials'][number];

/** A stretch of the piece in which a material plays, from its sample `from` on. */
export interface Part extends Range {
  material: Material;
  from: number;
  gain: number;
  ducking?: Envelope;
}

function turnsOf(mix: Mix, pieceLength: number, ducking?: Envelope): Part[] {
  const { source, start, from, length, gain, loop, end = pieceLength } = mix;
  const stop = Math.min(loop ? end : start + length, end, pieceLength);
  const material: Material = { kind: 'source', source, length: from + length };
  return Array.from({ length: Math.max(0, Math.ceil((stop - start) / length)) }, (_, turn) => {
    const begin = start + turn * length;
    return { material, from, gain, ducking, start: begin, end: Math.min(stop, begin + length) };
  });
}

/** What a piece is the sum of. `duckings` has the envelope of each mix. */
export function partsOf({ piece, mixes, length }: AudioPlan, duckings: readonly (Envelope | undefined)[]): Part[] {
  const clips = piece.mixInputs.map(({ material, start, from, gain, length: own }) => {
    return { material: piece.materials[material] as Material, from, gain, start, end: Math.min(length, start + own) };
  });
  return [...clips, ...mixes.flatMap((mix, index) => turnsOf(mix, length, duckings[index]))];
}

/**
 * Where the levels of the parts do not add up to the piece's: where a gain moves, and where the piece's own sounds
 * overlap, as these may be one voice in two microphones.
 */
export function unsteadyRanges({ piece, mixes, fade, length }: AudioPlan): Range[] {
  const ranges = [
    { start: 0, end: fade.in },
    { start: length - fade.out, end: length },
  ];
  let reached = 0;
  for (const { start, length: own, curves } of piece.mixInputs) {
    ranges.push({ start, end: curves.length > 0 ? start + own : Math.min(start + own, reached) });
    reached = Math.max(reached, start + own);
  }
  for (const { start, fade: own, levels } of mixes) {
    ranges.push({ start, end: levels ? length : start + own.in }, { start: own.end - own.out, end: own.end });
  }
  const inside = ranges.map(({ start, end }) => ({ start: Math.max(0, start), end: Math.min(length, end) }));
  return merged(inside.filter(({ start, end }) => end > start));
}
