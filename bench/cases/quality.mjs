import { statSync } from 'node:fs';
import { ffmpeg, tempPath } from '../../fixtures/index.mjs';
import { baseline } from '../baseline.mjs';
import { timedExport } from '../cold.mjs';
import { batchOf, tenCuts } from '../edit.mjs';

/** Lossless files are large, so the piece is short. */
const MOST_SECONDS = 30;

/** Each tool is compared with its own lossless output, as their grades round differently. */
async function qualityOf(encode) {
  const [{ path }, lossless] = [await encode(20), await encode(0)];
  const graph = '[0:v]settb=1,setpts=N[a];[1:v]settb=1,setpts=N[b];[a][b]psnr';
  const { stderr } = await ffmpeg([
    '-v',
    'info',
    '-i',
    path,
    '-i',
    lossless.path,
    '-lavfi',
    graph,
    '-an',
    '-f',
    'null',
    '-',
  ]);
  return { psnr: Number(/PSNR .*average:([\d.]+)/.exec(stderr)[1]), bytes: statSync(path).size };
}

export const quality = {
  name: 'quality',
  about: 'the size and PSNR of ten cuts and a grade',
  async run({ piece: { seconds }, pieceOf }) {
    const piece = pieceOf(Math.min(seconds, MOST_SECONDS));
    const [source, edit] = [await piece.source(), tenCuts(piece, { graded: true })];
    const theirs = await qualityOf((crf) => baseline(piece, edit, { crf }));
    const ours = await qualityOf((crf) =>
      timedExport(tempPath('bench.cutlog'), piece, edit, async (project) => {
        return (await project.branch('main').apply([...batchOf(source, edit), { type: 'transcode', crf }])).head;
      }),
    );
    const bytes = { cutlogBytes: ours.bytes, ffmpegBytes: theirs.bytes };
    const psnr = { cutlogPsnr: ours.psnr, ffmpegPsnr: theirs.psnr };
    return [
      {
        what: `size of the file, ${piece.name}`,
        value: ours.bytes / theirs.bytes,
        unit: 'x',
        atMost: 1.05,
        measured: bytes,
      },
      { what: `PSNR lost, ${piece.name}`, value: theirs.psnr - ours.psnr, unit: 'dB', atMost: 0.3, measured: psnr },
    ];
  },
};
