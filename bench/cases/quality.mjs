import { statSync } from 'node:fs';
import { ffmpeg, tempPath } from '../../fixtures/index.mjs';
import { baseline } from '../baseline.mjs';
import { firstCase, timedExport } from '../cold.mjs';
import { batchOf } from '../edit.mjs';

/** Each tool is compared with its own lossless output, as their grades round differently. */
async function qualityOf(path, lossless) {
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
  async run({ pieceOf }) {
    const piece = pieceOf({ seconds: 30, loopSeconds: 10 });
    const [source, { edit, paths }] = [await piece.source(), await firstCase(piece)];
    const theirs = await qualityOf(paths.ffmpeg, await baseline(piece, edit, { crf: 0 }));
    const lossless = await timedExport(tempPath('bench.cutlog'), piece, edit, async (project) => {
      return (await project.branch('main').apply([...batchOf(source, edit), { type: 'transcode', crf: 0 }])).head;
    });
    const ours = await qualityOf(paths.cutlog, lossless);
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
