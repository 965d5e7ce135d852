import { afterAll, expect, test } from 'vitest';
import { ffprobe, markedVideo, probe, tempPath } from '../../../fixtures/index.mjs';
import { openProject } from '../src/public.js';

const project = await openProject(tempPath('captions.cutlog'));
afterAll(() => project.close());

const TEXT = "{\\b1} it's 100% é";
const main = project.branch('main');
await main.import(await markedVideo({ seconds: 1 }));
await main.captions({ burn: false, cues: [{ text: TEXT, start: 0.4, end: 0.8 }] });
await main.cut({ ranges: [{ start: 0, end: 0.2 }] });

/** The start and text of each caption, with the start measured from the first frame. */
async function captionsIn(path) {
  const options = ['-select_streams', 's', '-show_packets', '-show_data', path];
  const { packets } = await ffprobe(options);
  const first = Number((await probe(path)).video.start_time);
  const hexOf = (dump) => dump.split('\n').map((line) => line.slice(10, 49).replaceAll(' ', ''));
  return packets
    .filter(({ size }) => size > 2)
    .map(({ pts_time, data }) => [(pts_time - first).toFixed(2), Buffer.from(hexOf(data).join(''), 'hex').toString()]);
}

test.concurrent.each(['mp4', 'mov', 'mkv', 'webm'])('%s carries soft captions as typed, after cuts', async (format) => {
  const path = tempPath(`captioned.${format}`);
  await project.export('main', path);
  expect(await captionsIn(path)).toEqual([['0.20', expect.stringContaining(TEXT)]]);
});

test('other soft captions encode no frame, and those that overlap are stacked', async () => {
  await project.render('main');
  const cues = [
    { text: 'one', start: 0, end: 0.4 },
    { text: 'two', start: 0.2, end: 0.6 },
  ];
  await main.captions({ burn: false, cues });
  const { path, stats } = await project.render('main');
  expect(stats.framesEncoded).toBe(0);
  expect((await captionsIn(path)).map(([, text]) => text.slice(2))).toEqual(['one', 'one\ntwo', 'two']);
});
