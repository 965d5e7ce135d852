import { ffmpeg, tempPath } from '../fixtures/index.mjs';
import { SATURATION } from './edit.mjs';
import { FPS } from './piece.mjs';
import { readBack } from './read-back.mjs';
import { timed } from './timing.mjs';

/** An expression that is 1 for a frame outside the sorted cuts. It bisects, so many cuts cost no more than a few. */
function outside(cuts) {
  if (cuts.length === 0) return '1';
  const middle = cuts.length >> 1;
  const [start, end] = cuts[middle];
  return `if(lt(n,${start}),${outside(cuts.slice(0, middle))},if(lt(n,${end}),0,${outside(cuts.slice(middle + 1))}))`;
}

/** One ffmpeg command on every core, with Cutlog's encoder settings. It drops frames before it grades them. */
export async function baseline(piece, edit, { crf = 20 } = {}) {
  const [source, path] = [await piece.source(), tempPath('ffmpeg.mp4')];
  const kept = outside(edit.cuts.toSorted(([a], [b]) => a - b));
  const picture = `select='${kept}',setpts=N/${FPS}/TB${edit.graded ? `,eq=saturation=${SATURATION}` : ''}`;
  const sound = `asetnsamples=${48000 / FPS},aselect='${kept}',asetpts=N/SR/TB`;
  const seconds = await timed(() =>
    ffmpeg([
      ...['-i', source, '-vf', picture, '-af', sound, '-r', FPS],
      ...['-c:v', 'libx264', '-preset', 'veryfast', '-crf', crf],
      ...['-c:a', 'aac', '-aac_coder', 'fast', '-b:a', '160k', '-movflags', '+faststart', path],
    ]),
  );
  await readBack(path, piece, edit);
  return { seconds, path };
}
