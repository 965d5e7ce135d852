import { markedVideo, probe } from '../fixtures/index.mjs';

export const FPS = 30;

const even = (pixels) => 2 * Math.round(pixels / 2);

/**
 * Gives a function from a length in seconds to a piece: the footage looped at 30 fps, with sound, a keyframe every
 * 2 s and each frame's number drawn on it. Its file is made when `source()` is first called.
 */
export async function pieces({ video, height: mostHeight }) {
  const own = video ? (await probe(video)).video : { width: 1280, height: 720 };
  const height = even(Math.min(own.height, mostHeight));
  const width = even((own.width * height) / own.height);
  const made = new Map();
  return (seconds) => {
    let source;
    const piece = {
      name: `${seconds} s of ${height}p`,
      seconds,
      frames: seconds * FPS,
      source() {
        source ??= markedVideo({ footage: video, seconds, width, height, gop: 2 * FPS, args: ['-threads', 0] });
        return source;
      },
    };
    if (!made.has(seconds)) made.set(seconds, piece);
    return made.get(seconds);
  };
}
