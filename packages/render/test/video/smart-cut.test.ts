import { describe, expect, test } from 'vitest';
import { ffmpeg, ffprobe, framesShown, markedVideo, tempFolder, worstSyncMs } from '../../../../fixtures/index.mjs';
import { findCopyableTracks, planPicture } from '../../src/video/plan/copy/plan.js';
import { resolveClips } from '../../src/video/plan/resolve.js';
import { framesInChromium } from '../support/chromium.js';
import { testCache } from '../support/context.js';
import { cut, edit, keep, step, testRenderer, transcode } from '../support/renderer.js';

const { open, render } = testRenderer();
const clip = (options = {}) => markedVideo({ frames: 60, gop: 10, sound: false, ...options });
const path = await clip({ sound: true });
const { timeline } = await open(path);
const runs = [
  [25, 53],
  [3, 21],
];
/** Shown in fours: a P frame is decoded before the pyramid of three B frames that it follows. */
const pyramid = await clip({ frames: 90, gop: 30, args: ['-x264-params', 'b-adapt=0:bframes=3:b-pyramid=normal'] });
/** After a copied head come encoded frames, another head, a tail, and the end. */
const heads = [
  [30, 49],
  [0, 13],
  [60, 77],
  [22, 51],
];

/** How each part of a file's picture is made after some ops. */
async function planOf(file, ...ops) {
  const { clips, rate, canvas } = edit((await open(file)).timeline, ...ops);
  const encoding = { codec: 'h264', crf: 20, preset: 'veryfast', rate, size: canvas, copy: true };
  return testCache({ sourcePath: () => file }).call(async (context) => {
    const resolved = await resolveClips(clips, context);
    const plan = planPicture(resolved, await findCopyableTracks(resolved, encoding, context), encoding);
    return plan.map(({ method, reason, frames }) => `${method} ${frames}: ${reason}`);
  });
}

/** The different colour tags of a file's frames. */
async function tagsOf(file) {
  const entries = 'frame=pix_fmt,color_range,color_space,color_primaries,color_transfer';
  const { frames } = await ffprobe(['-select_streams', 'v', '-show_entries', entries, file]);
  return [...new Set(frames.map(({ side_data_list, ...tags }) => JSON.stringify(tags)))];
}

describe.concurrent('the plan', () => {
  test('copies whole GOPs, and says why the rest is encoded', async () => {
    expect(await planOf(path, cut([13, 15]), step('flip', { direction: 'vertical' }, { start: 38, end: 48 }))).toEqual([
      'copy 10: untouched',
      'encode 8: cut inside a GOP',
      'copy 20: untouched',
      'encode 10: steps',
      'copy 10: untouched',
    ]);
  });

  test.each([
    ['all that is played', keep([0, 17]), ['copy 17: untouched']],
    ['up to pending B frames', keep([0, 50]), ['copy 47: untouched', 'encode 3: cut inside a GOP']],
    ['leaving no lone frame', keep([0, 18]), ['copy 13: untouched', 'encode 5: cut inside a GOP']],
    ['unless it is short', keep([0, 35]), ['copy 30: untouched', 'encode 5: cut inside a GOP']],
    ['before a cut', cut([15, 20]), ['copy 13: untouched', 'encode 12: cut inside a GOP', 'copy 60: untouched']],
    [
      'before a step',
      step('flip', { direction: 'vertical' }, { start: 15, end: 30 }),
      ['copy 13: untouched', 'encode 17: steps', 'copy 60: untouched'],
    ],
  ])('copies the head of a GOP: %s', async (_, op, plan) => {
    expect(await planOf(pyramid, op)).toEqual(plan);
  });

  test('copies a GOP that lacks a frame', async () => {
    expect(await planOf(await clip({ filter: "select='not(eq(n,15))'" }))).toEqual(['copy 60: untouched']);
  });

  test.each([
    ['open GOP', { args: ['-x264-params', 'open-gop=1:b-adapt=0:bframes=3'] }],
    ['resized', { filter: 'setsar=2' }],
    ['codec', { args: ['-pix_fmt', 'yuv444p'] }],
    ['interlaced', { frames: 15, args: ['-flags', '+ildct'] }],
  ])('encodes for the reason: %s', async (reason, options) => {
    expect(await planOf(await clip({ frames: 30, ...options }))).toEqual([`encode 30: ${reason}`]);
  });
});

describe.concurrent('a smart cut', () => {
  test('shows the frames kept, in sync, and the same bytes from any cache', async () => {
    const rendered = await testRenderer().render(edit(timeline, keep(...runs)));
    expect(rendered.stats).toMatchObject({ framesEncoded: 16, framesCopied: 30, framesReused: 0 });
    expect(await framesShown(rendered)).toEqual(runs);
    expect(await worstSyncMs(rendered, path)).toBeLessThan(12);
    const again = await testRenderer({ cacheDir: tempFolder(), jobs: 1 }).render(edit(timeline, keep(...runs)));
    expect(again.sha256).toBe(rendered.sha256);
  });

  test.each(['mp4', 'mkv'])('shows the frames of copied heads in %s, none before it is decoded', async (format) => {
    const rendered = await testRenderer().render(edit((await open(pyramid)).timeline, keep(...heads)), { format });
    expect(rendered.stats.framesCopied).toBe(68);
    expect(await framesShown(rendered)).toEqual(heads);
    expect(String((await ffmpeg(['-i', rendered.path, '-f', 'null', '-'])).stderr)).toBe('');
    const { packets } = await ffprobe(['-show_entries', 'packet=pts,dts', rendered.path]);
    expect(packets.filter(({ pts, dts }, row) => dts > pts || dts <= packets[row - 1]?.dts)).toEqual([]);
  });

  test.each([
    ['whole GOPs', path, runs, [45, 0, 30, 6, 27, 36, 4]],
    ['heads of GOPs', pyramid, heads, [77, 16, 17, 31, 32, 48, 49, 15, 57]],
  ])('plays and seeks in Chromium: %s', async (_, source, kept, places) => {
    const expected = kept.flatMap(([start, end]) => Array.from({ length: end - start }, (_, frame) => start + frame));
    const rendered = await render(edit((await open(source)).timeline, keep(...kept)));
    const { played, sought } = await framesInChromium(rendered.path, 30, places);
    expect(sought).toEqual(places.map((place) => expected[place]));
    expect(played.length).toBeGreaterThan(0);
    expect(played).toEqual(played.map(([place]) => [place, expected[place]]));
  });

  test.each([{ copy: false }, { crf: 20 }, { maxBytes: 1e9 }])('is turned off by %o', async (settings) => {
    expect((await render(edit(timeline, keep([0, 10]), transcode(settings)))).stats.framesCopied).toBe(0);
  });

  test.each([
    ['baseline', { args: ['-profile:v', 'baseline'] }, 'mp4'],
    ['fragmented', { args: ['-movflags', 'frag_keyframe+empty_moov'] }, 'mov'],
    ['Matroska', { name: 'marked.mkv', rate: '30000/1001' }, 'mkv'],
    ['MPEG-TS', { name: 'marked.ts' }, 'mp4'],
  ])('copies from a %s source', async (_, options, format) => {
    const rendered = await render(edit((await open(await clip(options))).timeline, keep(...runs)), { format });
    expect(rendered.stats.framesCopied).toBe(30);
    expect(await framesShown(rendered)).toEqual(runs);
    expect(String((await ffmpeg(['-i', rendered.path, '-f', 'null', '-'])).stderr)).toBe('');
  });

  test('can be cut again, and joined only with its own kind', async () => {
    const { timeline: second } = await open((await render(edit(timeline, cut([0, 5])))).path);
    const clips = [...edit(second, keep([2, 45])).clips, ...edit(timeline, keep([0, 10])).clips];
    const rendered = await render({ ...second, clips });
    expect(rendered.stats.framesCopied).toBe(40);
    expect(await framesShown(rendered)).toEqual([
      [7, 50],
      [0, 10],
    ]);
  });

  test.each([
    ['untagged', 'setparams=range=unknown:colorspace=unknown:color_primaries=unknown:color_trc=unknown'],
    ['BT.601', 'setparams=colorspace=smpte170m:color_primaries=smpte170m:color_trc=smpte170m'],
    ['full-range', 'setparams=range=pc:colorspace=bt470bg'],
  ])('keeps the colours and tags of a %s source across seams and steps', async (_, filter) => {
    const source = await clip({ frames: 30, background: '0xc86432', filter });
    const flip = step('flip', { direction: 'horizontal' }, { start: 15, end: 25 });
    const rendered = await render(edit((await open(source)).timeline, cut([0, 5]), flip));
    expect(rendered.stats.framesCopied).toBe(10);
    expect(await tagsOf(rendered.path)).toEqual(await tagsOf(source));
    const { stdout } = await ffmpeg(['-i', rendered.path, '-vf', 'crop=2:2:64:48', '-f', 'rawvideo', '-']);
    const jumps = [...stdout].map((value, at) => Math.abs(value - stdout[60 + (at % 6)]));
    expect(Math.max(...jumps.slice(0, 30))).toBeLessThanOrEqual(1);
    expect(Math.max(...jumps)).toBeLessThanOrEqual(3);
  });
});

test('a fragmented source that shows frames before it decodes them stays in sync', async () => {
  const source = await clip({ sound: true, args: ['-movflags', 'frag_keyframe+delay_moov+negative_cts_offsets'] });
  const rendered = await render(edit((await open(source)).timeline, cut([0, 5])));
  expect(await framesShown(rendered)).toEqual([[5, 60]]);
  expect(await worstSyncMs(rendered, path)).toBeLessThan(12);
});
