import { readFileSync, writeFileSync } from 'node:fs';
import { ffmpeg, tempPath } from '../../fixtures/index.mjs';
import { stripes } from '../../fixtures/marked.mjs';
import { urlOf } from '../../fixtures/tools.mjs';
import { once } from '../once.mjs';
import { scene } from './scene.mjs';
import { speech } from './sound.mjs';

export const FPS = 30;

/** Where a phone drops a frame, counted from the start of each loop. */
const DROPPED = [47, 200];

const ENCODERS = {
  h264: (gop) => ['-c:v', 'libx264', '-preset', 'veryfast', '-crf', 20, '-g', gop, '-sc_threshold', 0],
  hevc: (gop) => [
    ...['-c:v', 'libx265', '-preset', 'superfast', '-crf', 20, '-tag:v', 'hvc1'],
    ...['-x265-params', `keyint=${gop}:min-keyint=${gop}:scenecut=0:open-gop=1:log-level=error`],
  ],
};

/** One loop of a piece, with each frame's number drawn along the top, as it is displayed. */
const loopOf = once(async ({ video, width, height, loopSeconds, gopSeconds, codec, phone }) => {
  const size = { width, height, rate: FPS };
  const picture = video ? `[0:v:0]setpts=N/${FPS}/TB,fps=${FPS},scale=${width}:${height},format=yuv420p` : scene(size);
  const kept = DROPPED.map((frame) => `not(eq(n,${frame}))`).join('*');
  const graph = [
    `${picture}${phone ? ',transpose=clock' : ''}[picture]`,
    `${stripes(phone ? { ...size, width: height, height: width } : size)}[stripes]`,
    `[picture][stripes]overlay,trim=end_frame=${loopSeconds * FPS},setsar=1,` +
      'setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709' +
      (phone ? `,select='${kept}',transpose=cclock` : ''),
  ];
  const [input, path] = [video ? ['-stream_loop', -1, '-i', urlOf(video)] : [], tempPath('loop.mp4')];
  const encoder = ENCODERS[codec](gopSeconds * FPS);
  await ffmpeg([...input, '-filter_complex', graph.join(';'), '-an', ...encoder, '-fps_mode', 'passthrough', path]);
  return path;
});

/** Sets the track's matrix to a quarter turn clockwise. No option does so in every version of ffmpeg. */
function turnUpright(path) {
  const file = readFileSync(path);
  const matrix = file.indexOf('tkhd') + 44;
  for (const [at, entry] of [0, 1, 0, -1, 0].entries()) file.writeInt32BE(entry << 16, matrix + 4 * at);
  writeFileSync(path, file);
}

/** The loop is copied end to end, so a long piece costs little more to make than a short one. */
const fileOf = once(async ({ seconds, ...shape }) => {
  const [loop, list, path] = [await loopOf(shape), tempPath('loops.txt'), tempPath('source.mp4')];
  const entry = `file '${urlOf(loop).replaceAll("'", "'\\''")}'\nduration ${shape.loopSeconds}\n`;
  writeFileSync(list, entry.repeat(seconds / shape.loopSeconds));
  await ffmpeg([
    ...['-f', 'concat', '-safe', 0, '-auto_convert', 0, '-i', list, '-stream_loop', -1, '-i', await speech()],
    ...['-af', `atrim=end=${seconds}`, '-c:v', 'copy', '-c:a', 'aac', '-aac_coder', 'fast', '-b:a', '160k'],
    ...['-t', seconds, '-movflags', '+faststart', path],
  ]);
  if (shape.phone) turnUpright(path);
  return path;
});

/**
 * Footage at 30 fps with speech. Its file is made when `source()` is first called.
 *
 * - `video`: a file whose frames stand in for the generated scene.
 * - `phone`: stored on its side with a rotation matrix, and with a few frames dropped.
 * - `loopSeconds`: the picture repeats after this long, if that fits the length and the GOP.
 */
export function pieceOf({ seconds, height, video, gopSeconds = 2, codec = 'h264', phone = false, loopSeconds = 12 }) {
  const loop = seconds % loopSeconds === 0 && loopSeconds % gopSeconds === 0 ? loopSeconds : seconds;
  const width = 2 * Math.round((height * 8) / 9);
  const shape = { seconds, width, height, video, gopSeconds, codec, phone, loopSeconds: loop };
  return {
    ...shape,
    name: `${seconds} s of ${height}p`,
    frames: seconds * FPS,
    source: () => fileOf(shape),
    times: (count) => pieceOf({ ...shape, seconds: count * seconds }),
    /** The number that shows at this frame's time. */
    numberAt(frame) {
      const number = frame % (loop * FPS);
      return phone && DROPPED.includes(number) ? number - 1 : number;
    },
  };
}
