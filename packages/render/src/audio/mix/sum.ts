import { firstIndex } from '#core';
import { amplified, type Overlay, type Reader, summed } from '../../source/audio/pcm.js';
import type { Shape } from '../../source/audio/track.js';
import { type Curve, gainOn, isFull } from '../plan/curves.js';
import type { MixInput } from '../plan/mixdown.js';
import { amplify, fadeEdges } from './fade.js';

/** Keys are followed in steps this long, so that one which jumps does not click. */
const KEY_SECONDS = 0.005;

function gainsAlong(curve: Curve, length: number, { sampleRate }: Shape): (position: number) => number {
  if (!('keys' in curve)) return (position) => gainOn(curve, (position + 0.5) / length);
  const cell = Math.round(sampleRate * KEY_SECONDS);
  let [first, last, before, after] = [0, 0, 0, 0];
  return (position) => {
    if (position >= last) {
      first = position - (position % cell);
      last = Math.min(first + cell, length);
      [before, after] = [gainOn(curve, first / length), gainOn(curve, last / length)];
    }
    return before + ((after - before) * (position - first)) / (last - first);
  };
}

function readInput(mixInput: MixInput, read: Reader, offset: number, count: number, shape: Shape) {
  const { from, gain, curves, length } = mixInput;
  const block = fadeEdges(read(from + offset, count), offset, mixInput, shape);
  const place = { offset, channels: shape.channels };
  amplified(block, gain);
  for (const curve of curves) {
    if (isFull(curve, offset / length, (offset + count) / length)) continue;
    amplify(block, place, gainsAlong(curve, length, shape));
  }
  return block;
}

/** The sum of the inputs. `readers` has one reader for each material. */
export function sumInputs(mixInputs: readonly MixInput[], readers: readonly Reader[], shape: Shape): Reader {
  let furthest = 0;
  const reached = mixInputs.map(({ start, length }) => {
    furthest = Math.max(furthest, start + length);
    return furthest;
  });
  return (from, count) => {
    const parts: Overlay[] = [];
    for (let index = firstIndex(mixInputs.length, (at) => (reached[at] as number) > from); ; index++) {
      const mixInput = mixInputs[index];
      if (!mixInput || mixInput.start >= from + count) return summed(parts, count, shape);
      const [start, end] = [Math.max(from, mixInput.start), Math.min(from + count, mixInput.start + mixInput.length)];
      if (end <= start) continue;
      const samples = readInput(
        mixInput,
        readers[mixInput.material] as Reader,
        start - mixInput.start,
        end - start,
        shape,
      );
      parts.push({ at: start - from, samples });
    }
  };
}
