import { ffmpeg, probe } from '../fixtures/index.mjs';
import { framesDecodedOnce } from './decode-once.mjs';
import { keptOf, LUFS } from './edit.mjs';
import { FPS } from './media/piece.mjs';

/** ffmpeg's `loudnorm` comes only this near in one pass. */
const LUFS_TOLERANCE = 1.5;

/** The number that a player shows at each frame's time. A frame stays until the next, since phones drop some. */
async function numbersShown(path, read) {
  const [frames, { video }] = await Promise.all([read(path), probe(path)]);
  const ends = [...frames.slice(1).map(({ time }) => time - frames[0].time), Number(video.duration)];
  const shown = [];
  for (const [at, { number }] of frames.entries()) {
    do shown.push(number);
    while (shown.length < Math.round(ends[at] * FPS));
  }
  return shown;
}

/** The places where the file does not show what the cuts leave, as `{ at, shown, expected }`. */
export async function wrongFrames(path, piece, edit, read = framesDecodedOnce) {
  const numbersIn = ([start, end]) => Array.from({ length: end - start }, (_, index) => piece.numberAt(start + index));
  const [expected, shown] = [keptOf(piece, edit).flatMap(numbersIn), await numbersShown(path, read)];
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
  const [wrong] = await wrongFrames(path, piece, edit);
  if (wrong) throw new Error(`Frame ${wrong.at} of ${path} shows ${wrong.shown}, not ${wrong.expected}`);
  const [{ video, audio }, codec] = [await probe(path), edit.keepsCodec ? piece.codec : 'h264'];
  if (video.codec_name !== codec) throw new Error(`${path} holds ${video.codec_name}, not ${codec}`);
  const heard = Number(audio?.duration ?? 0);
  const length = keptOf(piece, edit).reduce((sum, [start, end]) => sum + end - start, 0) / FPS;
  if (Math.abs(heard - length) > 0.05) throw new Error(`The sound of ${path} lasts ${heard} s, not ${length} s`);
  if (edit.music) await checkFinishedSound(path);
}
