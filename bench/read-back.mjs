import { frameNumbers, probe } from '../fixtures/index.mjs';
import { FPS } from './piece.mjs';

/** Fails unless the file shows exactly the frames that the cuts leave, with sound of the same length. */
export async function readBack(path, { frames }, { cuts }) {
  const isKept = (frame) => !cuts.some(([start, end]) => frame >= start && frame < end);
  const expected = Array.from({ length: frames }, (_, frame) => frame).filter(isKept);
  const shown = await frameNumbers(path);
  for (let at = 0; at < Math.max(expected.length, shown.length); at++) {
    if (shown[at] !== expected[at]) throw new Error(`Frame ${at} of ${path} shows ${shown[at]}, not ${expected[at]}`);
  }
  const [heard, length] = [Number((await probe(path)).audio?.duration ?? 0), expected.length / FPS];
  if (Math.abs(heard - length) > 0.05) throw new Error(`The sound of ${path} lasts ${heard} s, not ${length} s`);
}
