// Other programs that make the same edit. Each is used only where it is already installed.
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { framesOf, probe, tempPath } from '../fixtures/index.mjs';
import { keptOf, SATURATION } from './edit.mjs';
import { FPS } from './media/piece.mjs';
import { wrongFrames } from './read-back.mjs';
import { timed } from './timing.mjs';

const run = ([program, ...args]) => promisify(execFile)(program, args, { maxBuffer: Infinity });
const PYTHON = process.env.BENCH_PYTHON ?? 'python3';
const ENCODER = ['vcodec=libx264', 'preset=veryfast', 'crf=20', 'acodec=aac', 'ab=160k', 'aac_coder=fast'];

const PEERS = {
  melt: {
    check: ['melt', '-version'],
    command: (source, path, kept) => [
      ...['melt', '-silent', ...kept.flatMap(([start, end]) => [source, `in=${start}`, `out=${end - 1}`])],
      ...['-filter', 'avfilter.eq', `av.saturation=${SATURATION}`],
      ...['-consumer', `avformat:${path}`, ...ENCODER, `real_time=-${availableParallelism()}`, 'threads=0'],
    ],
  },
  MoviePy: {
    check: [PYTHON, '-c', 'from moviepy import VideoFileClip'],
    command: (source, path, kept) => [
      ...[PYTHON, fileURLToPath(new URL('./moviepy_cut.py', import.meta.url)), source, path],
      JSON.stringify({ kept, fps: FPS, saturation: SATURATION }),
    ],
  },
  smartcut: {
    check: [PYTHON, '-m', 'smartcut', '--version'],
    command: (source, path, kept) => [
      ...[PYTHON, '-m', 'smartcut', source, path],
      ...['--keep', kept.flatMap((range) => range.map((frame) => `${frame}/${FPS}`)).join()],
    ],
  },
};

/** A peer's faults are counted, and do not fail the run. */
async function faultsIn(path, piece, edit) {
  const { width, height, side_data_list: sideData = [] } = (await probe(path)).video;
  const isOnItsSide = piece.phone && width > height && !sideData.some(({ rotation }) => rotation);
  const filter = isOnItsSide ? 'transpose=clock' : 'null';
  const wrong = await wrongFrames(path, piece, edit, () => framesOf(path, { filter }));
  return { peerWrongFrames: wrong.length, ...(isOnItsSide && { peerLostRotation: 1 }) };
}

/** How many times as fast as a peer Cutlog was. `first()` gives what `fromNothing` measured. */
export async function against(name, what, piece, first) {
  const [{ check, command }, row] = [PEERS[name], `${what}, against ${name}, ${piece.name}`];
  if (!(await run(check).catch(() => false))) return { what: row, absent: name };
  const [{ edit, measured }, source, path] = [await first(), await piece.source(), tempPath('peer.mp4')];
  const peerSeconds = await timed(() => run(command(source, path, keptOf(piece, edit))));
  const times = { cutlogSeconds: measured.cutlogSeconds, peerSeconds, ...(await faultsIn(path, piece, edit)) };
  return { what: row, value: peerSeconds / measured.cutlogSeconds, unit: 'x', atLeast: 1, measured: times };
}
