import type { Range } from '#core';
import type { Samples } from '../../source/audio/pcm.js';
import { fromDecibels } from '../plan/decibels.js';
import { digestOf, type KeyedSound } from './keyed.js';

/** A gain that changes smoothly: its value at every `cell`th sample. */
export interface Envelope {
  cell: number;
  gains: Float32Array;
}

/** In seconds: how fast a gain falls ahead of need, how long it stays down, and how fast it recovers. */
export interface Pace {
  attack: number;
  hold: number;
  release: number;
}

const INAUDIBLE_DB = 1e-4;

/** The gain that is down by at least `depths[i]` decibels all through cell `i`. */
export function envelopeUnder(depths: Float32Array, cell: number, sampleRate: number, pace: Pace): Envelope {
  const cellsIn = (seconds: number) => (seconds * sampleRate) / cell;
  const [attack, release] = [Math.exp(-1 / cellsIn(pace.attack)), Math.exp(-1 / cellsIn(pace.release))];
  const gains = new Float32Array(depths.length + 1);
  for (let [node, depth, held] = [0, 0, 0]; node < gains.length; node++) {
    const needed = Math.max(depths[node - 1] ?? 0, depths[node] ?? 0);
    if (held-- <= 0) depth = depth < INAUDIBLE_DB ? 0 : depth * release;
    if (needed > 0 && needed >= depth * release) [depth, held] = [Math.max(depth, needed), cellsIn(pace.hold)];
    gains[node] = depth;
  }
  for (let [node, depth] = [gains.length - 1, 0]; node >= 0; node--) {
    depth = Math.max(gains[node] as number, depth < INAUDIBLE_DB ? 0 : depth * attack);
    gains[node] = depth === 0 ? 1 : fromDecibels(-depth);
  }
  return { cell, gains };
}

function follow(block: Samples, offset: number, channels: number, { cell, gains }: Envelope, gain: number): Samples {
  const end = offset + block.length / channels;
  for (let position = offset, index = 0; position < end; ) {
    const node = Math.floor(position / cell);
    const before = gain * (gains[node] ?? 1);
    const slope = (gain * (gains[node + 1] ?? 1) - before) / cell;
    for (const last = Math.min(end, (node + 1) * cell); position < last; position++) {
      const level = before + slope * (position - node * cell);
      for (const next = index + channels; index < next; index++) block[index] = (block[index] as number) * level;
    }
  }
  return block;
}

export function enveloped(sound: KeyedSound, envelope: Envelope, channels: number, gain = 1): KeyedSound {
  const { cell, gains } = envelope;
  const nodesIn = ({ start, end }: Range) =>
    gains.subarray(Math.max(0, Math.floor(start / cell)), Math.max(0, Math.ceil(end / cell) + 1));
  return {
    read: (offset, count) => follow(sound.read(offset, count), offset, channels, envelope, gain),
    keyOf: (range) => ({ sound: sound.keyOf(range), gain, cell, gains: digestOf(nodesIn(range)) }),
  };
}
