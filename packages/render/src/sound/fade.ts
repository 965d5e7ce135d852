import type { Samples } from './pcm.js';
import type { Shape } from './track.js';

const FADE_SECONDS = 0.005;

/** A stretch of sound, and which of its edges are cuts. */
export interface Edges {
  length: number;
  fadeIn: boolean;
  fadeOut: boolean;
}

/** Fades the part of a stretch that begins `offset` samples into it, in place, so that a cut does not click. */
export function fadeEdges(block: Samples, offset: number, edges: Edges, { sampleRate, channels }: Shape): Samples {
  const span = Math.min(Math.round(sampleRate * FADE_SECONDS), Math.floor(edges.length / 2));
  const fade = (position: number, fromEdge: number) => {
    const gain = Math.sin(((fromEdge + 0.5) / span) * (Math.PI / 2)) ** 2;
    const first = (position - offset) * channels;
    if (first < 0 || first >= block.length) return;
    for (let index = first; index < first + channels; index++) block[index] = (block[index] ?? 0) * gain;
  };
  const reachesStart = edges.fadeIn && offset < span;
  const reachesEnd = edges.fadeOut && offset + block.length / channels > edges.length - span;
  for (let step = 0; reachesStart && step < span; step++) fade(step, step);
  for (let step = 0; reachesEnd && step < span; step++) fade(edges.length - 1 - step, step);
  return block;
}
