import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { frameNumbers, probe } from '../fixtures/index.mjs';
import { FPS } from './piece.mjs';

/** Bytes that have been read back for an edit need not be decoded again. */
const proven = new Set();

async function sha256Of(path) {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** Fails unless the file shows exactly the frames that the cuts leave, with sound of the same length. */
export async function readBack(path, { frames }, { cuts }) {
  const identity = `${await sha256Of(path)} ${JSON.stringify([frames, cuts])}`;
  if (proven.has(identity)) return;
  const isKept = (frame) => !cuts.some(([start, end]) => frame >= start && frame < end);
  const expected = Array.from({ length: frames }, (_, frame) => frame).filter(isKept);
  const shown = await frameNumbers(path);
  for (let at = 0; at < Math.max(expected.length, shown.length); at++) {
    if (shown[at] !== expected[at]) throw new Error(`Frame ${at} of ${path} shows ${shown[at]}, not ${expected[at]}`);
  }
  const [heard, length] = [Number((await probe(path)).audio?.duration ?? 0), expected.length / FPS];
  if (Math.abs(heard - length) > 0.05) throw new Error(`The sound of ${path} lasts ${heard} s, not ${length} s`);
  proven.add(identity);
}
