import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { frameNumbers, tempPath } from '../../fixtures/index.mjs';
import { firstCase } from '../cold.mjs';
import { extraCut, keptOf, SATURATION, withCut } from '../edit.mjs';
import { FPS } from '../piece.mjs';
import { speed } from '../report.mjs';
import { timed } from '../timing.mjs';

const run = promisify(execFile);
const PYTHON = process.env.BENCH_PYTHON ?? 'python3';
const ENCODER = ['vcodec=libx264', 'preset=veryfast', 'crf=20', 'acodec=aac', 'ab=160k', 'aac_coder=fast'];

const PEERS = {
  melt: {
    probe: ['melt', ['-version']],
    command: (source, path, kept) => [
      'melt',
      [
        ...['-silent', ...kept.flatMap(([start, end]) => [source, `in=${start}`, `out=${end - 1}`])],
        ...['-filter', 'avfilter.eq', `av.saturation=${SATURATION}`],
        ...['-consumer', `avformat:${path}`, ...ENCODER, `real_time=-${availableParallelism()}`, 'threads=0'],
      ],
    ],
  },
  MoviePy: {
    probe: [PYTHON, ['-c', 'from moviepy import VideoFileClip']],
    command: (source, path, kept) => [
      PYTHON,
      [
        fileURLToPath(new URL('../moviepy_cut.py', import.meta.url)),
        source,
        path,
        JSON.stringify({ kept, fps: FPS, saturation: SATURATION }),
      ],
    ],
  },
};

/** A peer's wrong frames are counted, and do not fail the run. */
async function measure({ command }, piece, edit) {
  const [path, kept] = [tempPath('peer.mp4'), keptOf(piece, edit)];
  const [program, args] = command(await piece.source(), path, kept);
  const seconds = await timed(() => run(program, args, { maxBuffer: Infinity }));
  const expected = kept.flatMap(([start, end]) => Array.from({ length: end - start }, (_, index) => start + index));
  const shown = await frameNumbers(path);
  return { seconds, wrongFrames: expected.filter((frame, at) => shown[at] !== frame).length };
}

export const peers = {
  name: 'peers',
  about: 'melt and MoviePy (in BENCH_PYTHON, or python3), where installed, on the cold case and on one more cut',
  async run({ piece }) {
    const figures = [];
    for (const [name, peer] of Object.entries(PEERS)) {
      if (!(await run(...peer.probe).catch(() => false))) continue;
      const { edit, measured } = await firstCase(piece);
      const edits = { 'ten cuts and a grade': edit, 'one more cut': withCut(edit, extraCut(piece, 0)) };
      for (const [what, asked] of Object.entries(edits)) {
        const times = { ...(await measure(peer, piece, asked)), ffmpegSeconds: measured.ffmpegSeconds };
        figures.push({ ...speed(`${name}: ${what}`, piece, times, {}), value: times.ffmpegSeconds / times.seconds });
      }
    }
    return figures;
  },
};
