import { ffmpeg, tempPath } from '../fixtures/index.mjs';
import { LUFS, MUSIC_DB, outside, SATURATION } from './edit.mjs';
import { FPS } from './media/piece.mjs';
import { readBack } from './read-back.mjs';
import { timed } from './timing.mjs';

const ENCODERS = {
  h264: ['-c:v', 'libx264'],
  hevc: ['-c:v', 'libx265', '-tag:v', 'hvc1', '-x265-params', 'open-gop=0:log-level=error'],
};

const FINISHING =
  `asplit[speech][key];[1:a]volume=${MUSIC_DB}dB[music];[music][key]sidechaincompress=threshold=0.01:ratio=4[ducked];` +
  `[speech][ducked]amix=duration=first:normalize=0,loudnorm=I=${LUFS}:TP=-1,aresample=48000,asetpts=N/SR/TB`;

/** One ffmpeg command on every core, with Cutlog's encoder settings. It drops frames before it grades them. */
export async function baseline(piece, edit, { crf = 20 } = {}) {
  const [source, path] = [await piece.source(), tempPath('ffmpeg.mp4')];
  const kept = outside(edit.cuts.toSorted(([a], [b]) => a - b));
  const picture = [`fps=${FPS},select='${kept}',setpts=N/${FPS}/TB`, edit.graded && `eq=saturation=${SATURATION}`];
  const sound = [`asetnsamples=${48000 / FPS},aselect='${kept}',asetpts=N/SR/TB`, edit.music && FINISHING];
  const seconds = await timed(() =>
    ffmpeg([
      ...['-i', source, ...(edit.music ? ['-stream_loop', -1, '-i', edit.music] : [])],
      ...['-vf', picture.filter(Boolean).join(), '-filter_complex', `[0:a]${sound.filter(Boolean).join()}`, '-r', FPS],
      ...[...ENCODERS[edit.keepsCodec ? piece.codec : 'h264'], '-preset', 'veryfast', '-crf', crf],
      ...['-c:a', 'aac', '-aac_coder', 'fast', '-b:a', '160k', '-movflags', '+faststart', path],
    ]),
  );
  await readBack(path, piece, edit);
  return { seconds, path };
}
