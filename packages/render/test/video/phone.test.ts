import { describe, expect, test } from 'vitest';
import { ffmpeg, ffprobe, framesOf, framesShown, markedVideo, worstSyncMs } from '../../../../fixtures/index.mjs';
import { framesInChromium } from '../support/chromium.js';
import { cut, edit, keep, step, testRenderer, transcode } from '../support/renderer.js';
import { turnedVideo } from '../support/turned.js';

const slow = { tags: ['slow'] };
const { open } = testRenderer();
/** With an empty cache, so that what is copied is counted. */
const render = (timeline, options) => testRenderer().render(timeline, options);
const SHORT = { frames: 40, gop: 10, sound: false };
const runs = [
  [15, 33],
  [3, 21],
];

/**
 * At 30 fps with timestamps that jitter. It drops single frames, a GOP's last frame and a dozen in a row,
 * and frames 75 and 76 fall on one tick.
 */
const UNEVEN = {
  frames: 120,
  gop: 15,
  filter: [
    'settb=1/90000',
    "setpts='PTS+if(eq(N,76),-2000,if(eq(N,75),0,150*sin(N*N)))'",
    "select='not(eq(n,7)+eq(n,16)+eq(n,24)+between(n,38,49)+eq(n,112))'",
  ].join(),
  args: ['-enc_time_base:v', '1/90000', '-video_track_timescale', 90000],
};
const unevenRuns = [
  [5, 44],
  [60, 113],
  [0, 36],
  [17, 42],
];

const reasonsOf = ({ stats }) => Object.fromEntries(stats.reasons.map(({ reason, frames }) => [reason, frames]));
const errorsIn = async ({ path }) => String((await ffmpeg(['-xerror', '-i', path, '-f', 'null', '-'])).stderr);

/** The source frame on screen at each tick, up to the last frame. */
async function shownAtEachTick(rendered) {
  const frames = await framesOf(rendered);
  const ticks = frames.map(({ time }) => Math.round((time - frames[0].time) * 30));
  return frames.flatMap(({ number }, n) => Array((ticks[n + 1] ?? ticks[n] + 1) - ticks[n]).fill(number));
}

async function rotationIn({ path }) {
  const { streams } = await ffprobe(['-select_streams', 'v', '-show_streams', path]);
  return (360 - (streams[0].side_data_list?.find((data) => 'rotation' in data)?.rotation ?? 0)) % 360;
}

describe.concurrent('rotated video', () => {
  async function expectCopied(rotation, format) {
    const { timeline } = await open(await turnedVideo(rotation, SHORT));
    const boxed = step('crop', { x: 0, y: 0, width: 128, height: 72 }, { start: 0, end: 2 });
    const rendered = await render(edit(timeline, keep(...runs), boxed), { format });
    expect(rendered.stats.framesCopied).toBe(20);
    expect([await framesShown(rendered), await rotationIn(rendered)]).toEqual([runs, rotation]);
    return rendered;
  }

  test('is copied, with its seams turned back', () => expectCopied(90, 'mp4'));

  test.for([
    [90, 'mov'],
    [180, 'mp4'],
    [270, 'mp4'],
  ])('by %s in %s decodes, and is imported upright', slow, async ([rotation, format]) => {
    const rendered = await expectCopied(rotation, format);
    expect(await errorsIn(rendered)).toBe('');
    expect((await open(rendered.path)).media).toMatchObject({ size: { width: 128, height: 72 }, length: 36 });
  });

  test.for([
    [90, 'mkv', 'rotated'],
    ['mirrored', 'mp4', 'mirrored'],
  ])('(%s) in %s is encoded upright', slow, async ([way, format, reason]) => {
    const rendered = await render(edit((await open(await turnedVideo(way, SHORT))).timeline, keep(...runs)), {
      format,
    });
    expect(reasonsOf(rendered)).toEqual({ [reason]: 36 });
    expect([await framesShown(rendered), await rotationIn(rendered)]).toEqual([runs, 0]);
  });

  test('is joined with video that is turned otherwise', slow, async () => {
    const paths = await Promise.all([turnedVideo(90, SHORT), turnedVideo(270, SHORT), markedVideo(SHORT)]);
    const [first, most, plain] = (await Promise.all(paths.map((path) => open(path)))).map(({ timeline }) => timeline);
    const clips = [edit(first, keep([10, 20])), most, edit(plain, keep([20, 30]))].flatMap(({ clips }) => clips);
    const rendered = await render({ ...first, clips });
    expect(reasonsOf(rendered)).toEqual({ 'unlike the other sources': 20 });
    expect(await rotationIn(rendered)).toBe(270);
    expect((await framesShown(rendered)).join(' ')).toBe('10,20 0,40 20,30');
  });
});

describe.concurrent('video of an uneven rate', slow, () => {
  const B_FRAMES = { none: 'bframes=0', 'a pyramid': 'b-adapt=0:bframes=3:b-pyramid=normal' };

  test.for([
    ['none', 'mov'],
    ['a pyramid', 'mp4'],
  ])('shows at each tick what encoding shows (B frames: %s, in %s)', async ([kind, format]) => {
    const source = await markedVideo({ ...UNEVEN, args: [...UNEVEN.args, '-x264-params', B_FRAMES[kind]] });
    const timeline = edit((await open(source)).timeline, keep(...unevenRuns));
    const copied = await render(timeline, { format });
    const encoded = await render(edit(timeline, transcode({ copy: false })), { format });
    expect(copied.stats.framesCopied).toBeGreaterThan(60);
    expect(reasonsOf(copied)['variable rate']).toBe(15);
    expect(await shownAtEachTick(copied)).toEqual(await shownAtEachTick(encoded));
    expect(await errorsIn(copied)).toBe('');
    expect((await open(copied.path)).media).toMatchObject({ rate: [30, 1], length: 153 });
    const { packets } = await ffprobe(['-select_streams', 'v', '-show_entries', 'packet=pts,dts', copied.path]);
    expect(packets.length).toBeLessThan(153);
    expect(packets.filter(({ pts, dts }, row) => dts > pts || dts <= packets[row - 1]?.dts)).toEqual([]);
  });

  test('stays in sync', async () => {
    const source = await markedVideo({ frames: 90, gop: 10, filter: "select='mod(n,9)-4'" });
    const rendered = await render(edit((await open(source)).timeline, cut([0, 6], [33, 45])));
    expect(rendered.stats.framesCopied).toBeGreaterThan(40);
    expect(await worstSyncMs(rendered, await markedVideo({ frames: 90 }))).toBeLessThan(12);
  });

  test.for([
    ['if fps is set', { fps: [30, 1] }],
    ['in Matroska', { format: 'mkv' }],
  ])('has a frame at every tick %s', async ([, settings]) => {
    const { timeline } = await open(await markedVideo({ ...SHORT, filter: "select='n-15'" }));
    const rendered = await render(edit(timeline, transcode(settings)));
    expect([rendered.stats.framesCopied, reasonsOf(rendered)]).toEqual([29, { 'constant rate': 11 }]);
    expect((await framesShown(rendered)).join(' ')).toBe('0,15 14,15 16,40');
  });
});

test.for([90, 180])('uneven, full-range video turned by %s plays and seeks in Chromium', slow, async (rotation) => {
  const filter = `${UNEVEN.filter},setparams=range=pc:colorspace=bt470bg`;
  const source = await turnedVideo(rotation, { ...UNEVEN, filter, background: '0xc86432', sound: false });
  const timeline = edit((await open(source)).timeline, keep(...unevenRuns));
  const expected = await shownAtEachTick(await render(edit(timeline, transcode({ copy: false }))));
  const rendered = await render(timeline);
  expect(rendered.stats.framesCopied).toBeGreaterThan(60);
  const places = [150, 0, 99, 12, 30, 80, 52, 110];
  const { played, sought, colours } = await framesInChromium(rendered.path, 30, places);
  expect(sought).toEqual(places.map((place) => expected[place]));
  expect(played.length).toBeGreaterThan(0);
  expect(played).toEqual(played.map(([place]) => [place, expected[place]]));
  const [own] = (await framesInChromium(source, 30, [0])).colours;
  const errors = colours.flatMap((colour) => colour.map((value, channel) => Math.abs(value - own[channel])));
  expect(Math.max(...errors)).toBeLessThanOrEqual(4);
});

describe.concurrent('the reasons', () => {
  test('count each frame that is not copied, and are the same from the cache', async () => {
    const renderer = testRenderer();
    const { timeline } = await open(await markedVideo(SHORT));
    const edited = edit(timeline, step('flip', { direction: 'vertical' }, { start: 13, end: 16 }));
    const [first, again] = [await renderer.render(edited), await renderer.render(edited)];
    expect(first.stats.reasons).toEqual([
      { reason: 'cut inside a GOP', frames: 7, hint: expect.stringContaining('keyframe') },
      { reason: 'edited', frames: 3, hint: expect.stringContaining('flip') },
    ]);
    expect(again.stats).toEqual({ ...first.stats, framesEncoded: 0, framesCopied: 0, framesReused: 40 });
  });

  test.for([
    [{ crf: 30, preset: 'fast' }, 'crf and preset'],
    [{ copy: false }, 'copy: false'],
    [{ fps: [15, 1] }, 'another fps'],
    [{ videoCodec: 'vp9' }, 'the codec vp9'],
  ])('name the settings %o', slow, async ([settings, words]) => {
    const { stats } = await render(edit((await open(await markedVideo(SHORT))).timeline, transcode(settings)));
    const hint = expect.stringContaining(words);
    expect(stats.reasons).toEqual([{ reason: 'settings', frames: stats.framesEncoded, hint }]);
  });

  test('blame no setting where the source is in a codec that is never copied', slow, async () => {
    const { timeline } = await open(await markedVideo({ ...SHORT, args: ['-c:v', 'libvpx-vp9', '-cpu-used', '5'] }));
    const { stats } = await render(edit(timeline, transcode({ videoCodec: 'source' })));
    const hint = expect.stringContaining('only H.264 and HEVC');
    expect(stats.reasons).toEqual([{ reason: 'codec', frames: 40, hint }]);
  });

  test('say how HEVC would be copied', slow, async () => {
    const args = ['-c:v', 'libx265', '-x265-params', 'log-level=error'];
    const { stats } = await render((await open(await markedVideo({ ...SHORT, args }))).timeline);
    const hint = expect.stringContaining("transcode({ videoCodec: 'source' })");
    expect(stats.reasons).toEqual([{ reason: 'another codec', frames: 40, hint }]);
  });
});
