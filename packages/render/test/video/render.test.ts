import { subscribe } from 'node:diagnostics_channel';
import { rmSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { Ratio } from '#core';
import {
  ffmpeg,
  frameNumbers,
  framesShown,
  markedVideo,
  probe,
  tempFolder,
  worstSyncMs,
} from '../../../../fixtures/index.mjs';
import { cut, edit, keep, step, testRenderer, transcode } from '../support/renderer.js';

const cacheDir = tempFolder();
const { open, render, frame } = testRenderer({ cacheDir });
const path = await markedVideo({
  frames: 150,
  args: ['-metadata', 'title=Trip', '-metadata', 'location=+48.8577+002.2950/'],
});
const { timeline: withSound } = await open(path);
const { timeline: silent } = await open(await markedVideo({ frames: 150, rate: '30000/1001', sound: false }));

describe.concurrent('the frames shown', () => {
  const runs = [
    [100, 131],
    [59, 61],
    [3, 4],
    [10, 70],
    [149, 150],
  ];

  test('are those kept, in order and in sync, at 30 fps', async () => {
    const rendered = await render(edit(withSound, keep(...runs)));
    expect(await framesShown(rendered)).toEqual(runs);
    expect(await worstSyncMs(rendered, path)).toBeLessThan(12);
  });

  test('are those kept at 30000/1001 fps', async () => {
    expect(await framesShown(await render(edit(silent, keep(...runs))))).toEqual(runs);
  });

  test('follow any pace, across sources', async () => {
    const paced = (timeline, at, perTick, length) => ({ ...timeline.clips[0], at, perTick, length });
    const clips = [
      paced(silent, [169, 3], [2, 5], 20),
      paced(withSound, [1, 2], [7, 3], 12),
      paced(silent, [148, 1], [1, 4], 8),
    ];
    const expected = clips.flatMap(({ at, perTick, length }) =>
      Array.from({ length }, (_, tick) => Ratio.floor(Ratio.add(at, Ratio.mul(perTick, [tick, 1])))),
    );
    expect(await frameNumbers(await render({ ...silent, clips }))).toEqual(expected);
  });

  test('are the source’s own pixels at crf 0, across seams', async () => {
    const pixels = async (file, filter) =>
      (await ffmpeg(['-i', file, '-vf', filter, '-an', '-f', 'md5', '-'])).stdout.toString();
    const rendered = await render(edit(withSound, keep([55, 65]), transcode({ crf: 0 })));
    expect(await pixels(rendered.path, 'null')).toBe(
      await pixels(path, 'trim=start_frame=55:end_frame=65,setpts=N/30/TB'),
    );
  });

  test('keep their length at another rate', async () => {
    const rendered = await render(edit(withSound, keep([0, 30]), transcode({ fps: [10, 1] })));
    expect(await frameNumbers(rendered)).toEqual([0, 3, 6, 9, 12, 15, 18, 21, 24, 27]);
  });
});

describe('the cache', () => {
  test('encodes only the chunk that a cut or a step touches', async () => {
    const encoded = edit(silent, transcode({ copy: false }));
    await render(encoded);
    const stats = async (op) => (await render(edit(encoded, op))).stats;
    expect(await stats(cut([10, 20]))).toMatchObject({ framesEncoded: 50, framesCopied: 0, framesReused: 90 });
    const flip = step('flip', { direction: 'vertical' }, { start: 130, end: 135 });
    expect(await stats(flip)).toMatchObject({ framesEncoded: 30, framesCopied: 0, framesReused: 120 });
  });

  test('starts no process for a state reached another way', async () => {
    const first = await render(edit(withSound, cut([0, 110])));
    const spawn = vi.fn();
    subscribe('child_process', spawn);
    const again = await testRenderer({ cacheDir }).render(edit(withSound, keep([110, 125], [125, 150])));
    expect(spawn).not.toHaveBeenCalled();
    expect(again).toEqual({ ...first, stats: { ...first.stats, framesEncoded: 0, framesCopied: 0, framesReused: 40 } });
    await render(edit(withSound, cut([0, 111])));
    expect(spawn).toHaveBeenCalled();
  });

  test('never changes a byte, and neither does the number of jobs', { tags: ['slow'] }, async () => {
    const timeline = edit(withSound, cut([0, 50], [70, 140]));
    const warm = await render(timeline);
    rmSync(cacheDir, { recursive: true });
    const cold = await testRenderer({ cacheDir, jobs: 1 }).render(timeline);
    expect([cold.stats.framesReused, cold.sha256]).toEqual([0, warm.sha256]);
  });
});

test.concurrent.each([
  ['mkv', 'h264'],
  ['mov', 'prores'],
  ['mp4', 'hevc'],
  ['webm', 'vp9'],
  ['mp4', 'av1'],
])('%s holds %s', async (format, videoCodec) => {
  const rendered = await render(edit(withSound, keep([59, 78]), transcode({ videoCodec })), { format });
  const { video, audio } = await probe(rendered);
  expect([video.codec_name, video.color_space, audio.codec_type]).toEqual([videoCodec, 'bt709', 'audio']);
  expect(await framesShown(rendered)).toEqual([[59, 78]]);
});

test('no render keeps a location, and keepMetadata keeps the rest', async () => {
  const tags = async (keepMetadata) =>
    JSON.stringify((await probe(await render(edit(withSound, keep([0, 5]), transcode({ keepMetadata }))))).format.tags);
  expect(await tags(false)).not.toMatch(/Trip|48\.85/);
  expect((await tags(true)).match(/Trip|48\.85/g)).toEqual(['Trip']);
});

test('frame gives the picture of one tick', async () => {
  const png = await frame(edit(withSound, cut([0, 70])), 5);
  expect(await frameNumbers(png)).toEqual([75]);
  await expect(frame(withSound, 150)).rejects.toMatchObject({ code: 'OUT_OF_RANGE' });
});

test('progress rises to 1, and a signal stops the render', async () => {
  const timeline = edit(silent, transcode({ crf: 30 }));
  const stop = new AbortController();
  const stopped = render(timeline, { signal: stop.signal, onProgress: () => stop.abort() });
  await expect(stopped).rejects.toMatchObject({ code: 'ABORTED' });
  const fractions = [];
  await render(timeline, { onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(fractions).toEqual(fractions.toSorted());
  expect([fractions[0] < 1, fractions.at(-1)]).toEqual([true, 1]);
});

describe('a render is refused', () => {
  const withFilter = (filter) => {
    const filters = new Map([['acme.test', { video: () => [filter] }]]);
    return testRenderer({ cacheDir, filters }).render(edit(silent, keep([0, 10]), step('acme.test', {})));
  };

  test('if a filter loses frames', async () => {
    await expect(withFilter({ name: 'framestep', options: { step: 2 } })).rejects.toThrow('5 frames instead of 10');
  });

  test('if ffmpeg lacks a filter', async () => {
    await expect(withFilter({ name: 'nonesuch' })).rejects.toThrow('lacks the filter nonesuch');
  });

  test('if it is over maxBytes', async () => {
    const timeline = edit(silent, keep([0, 10]), transcode({ maxBytes: 100 }));
    await expect(render(timeline)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });
});
