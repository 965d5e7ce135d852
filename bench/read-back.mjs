import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { ffmpeg, framesOf, probe } from '../fixtures/index.mjs';
import { keptOf, LUFS } from './edit.mjs';
import { FPS } from './media/piece.mjs';

/** ffmpeg's `loudnorm` comes only this near in one pass. */
const LUFS_TOLERANCE = 1.5;

/** Bytes that have been read back for an edit need not be decoded again. */
const proven = new Set();

async function sha256Of(path) {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** The number that a player shows at each frame's time. A frame stays until the next, since phones drop some. */
async function numbersShown(path, options) {
  const [frames, { video }] = await Promise.all([framesOf(path, options), probe(path)]);
  const ends = [...frames.slice(1).map(({ time }) => time - frames[0].time), Number(video.duration)];
  const shown = [];
  for (const [at, { number }] of frames.entries()) {
    do shown.push(number);
    while (shown.length < Math.round(ends[at] * FPS));
  }
  return shown;
}

/** The places where the file does not show what the cuts leave, as `{ at, shown, expected }`. */
export async function wrongFrames(path, piece, edit, options) {
  const numbersIn = ([start, end]) => Array.from({ length: end - start }, (_, index) => piece.numberAt(start + index));
  const [expected, shown] = [keptOf(piece, edit).flatMap(numbersIn), await numbersShown(path, options)];
  const length = Math.max(expected.length, shown.length);
  return Array.from({ length }, (_, at) => ({ at, shown: shown[at], expected: expected[at] })).filter(
    (frame) => frame.shown !== frame.expected,
  );
}

/** Music must fill the pauses of the speech, and the whole must be as loud as was asked. */
async function checkFinishedSound(path) {
  const meters = 'silencedetect=noise=-55dB:duration=0.5,ebur128=framelog=verbose';
  const said = String((await ffmpeg(['-v', 'info', '-i', path, '-vn', '-af', meters, '-f', 'null', '-'])).stderr);
  const silentAt = /silence_start: (\S+)/.exec(said)?.[1];
  if (silentAt !== undefined) throw new Error(`${path} has no music at ${silentAt} s`);
  const lufs = Number([...said.matchAll(/I: +(\S+) LUFS/g)].at(-1)[1]);
  if (Math.abs(lufs - LUFS) > LUFS_TOLERANCE) throw new Error(`${path} measures ${lufs} LUFS, not ${LUFS}`);
}

/** Fails unless the file shows exactly the frames that the cuts leave, in the right codec, with sound of the same length. */
export async function readBack(path, piece, edit) {
  const identity = `${await sha256Of(path)} ${JSON.stringify([piece, edit])}`;
  if (proven.has(identity)) return;
  const [wrong] = await wrongFrames(path, piece, edit);
  if (wrong) throw new Error(`Frame ${wrong.at} of ${path} shows ${wrong.shown}, not ${wrong.expected}`);
  const [{ video, audio }, codec] = [await probe(path), edit.keepsCodec ? piece.codec : 'h264'];
  if (video.codec_name !== codec) throw new Error(`${path} holds ${video.codec_name}, not ${codec}`);
  const heard = Number(audio?.duration ?? 0);
  const length = keptOf(piece, edit).reduce((sum, [start, end]) => sum + end - start, 0) / FPS;
  if (Math.abs(heard - length) > 0.05) throw new Error(`The sound of ${path} lasts ${heard} s, not ${length} s`);
  if (edit.music) await checkFinishedSound(path);
  proven.add(identity);
}
