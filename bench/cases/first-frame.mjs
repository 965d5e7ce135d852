import { ffmpeg, frameNumbers, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { FPS } from '../media/piece.mjs';
import { medians } from '../timing.mjs';

export const firstFrame = {
  name: 'first-frame',
  about: 'an edit and one frame of it, beside one ffmpeg seek',
  async run({ pieceOf }) {
    const piece = pieceOf({ seconds: 120 });
    const source = await piece.source();
    const frameOf = (round) => Math.floor((piece.frames * (round + 0.6)) / 6);
    const pictures = [];
    const [cutlogSeconds, ffmpegSeconds] = await inProject(tempPath('bench.cutlog'), async (project) => {
      const main = project.branch('main');
      await main.import(source);
      return medians(5, [
        async (round) => {
          await main.cut({ ranges: ['0f..1f'] });
          pictures.push([(await project.frame('main', `${frameOf(round) - round - 1}f`)).path, frameOf(round)]);
        },
        async (round) => {
          const path = tempPath('frame.png');
          await ffmpeg(['-ss', (frameOf(round) - 0.25) / FPS, '-i', source, '-frames:v', 1, path]);
          pictures.push([path, frameOf(round)]);
        },
      ]);
    });
    for (const [path, frame] of pictures) {
      const [shown] = await frameNumbers(path);
      if (shown !== piece.numberAt(frame)) throw new Error(`${path} shows ${shown}, not ${piece.numberAt(frame)}`);
    }
    const [what, measured] = [`time to a frame after an edit, ${piece.name}`, { cutlogSeconds, ffmpegSeconds }];
    return [{ what, value: cutlogSeconds / ffmpegSeconds, unit: 'x', atMost: 2, measured }];
  },
};
