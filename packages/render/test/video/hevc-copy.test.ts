import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ffmpeg, ffprobe, frameNumbers, markedVideo, probe, tempPath } from '../../../../fixtures/index.mjs';
import { framesInChromium } from '../support/chromium.js';
import { cut, edit, keep, step, testRenderer, transcode } from '../support/renderer.js';

const { open, render } = testRenderer();
const slow = { tags: ['slow'] };
const FRAMES = 72;
const OPEN_GOPS = 'log-level=error:pools=none:keyint=12:min-keyint=12:scenecut=0:bframes=3:b-adapt=0';
const MASTERING = 'master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1):max-cll=900,300';

/** It has one IDR frame. Each later keyframe has three leading frames, which refer to the GOP before. */
const clip = ({ params = '', args = [], ...options } = {}) =>
  markedVideo({
    ...{ frames: FRAMES, sound: false, ...options },
    args: ['-c:v', 'libx265', '-x265-params', `${OPEN_GOPS}${params}`, ...args],
  });
const hdr = (curve) => ({
  filter: `format=yuv420p10le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=${curve}`,
});
const path = await clip();

const rendered = async (file, ops, options) =>
  render(edit((await open(file)).timeline, transcode({ videoCodec: 'source' }), ...ops), options);

/** Each frame's samples, as they are stored. The decoder must have nothing to complain of. */
async function decoded(file, { before = [], after = [] } = {}) {
  const { width, height, pix_fmt } = (await probe(file)).video;
  const input = ['-xerror', '-err_detect', 'explode', ...before, '-i', file];
  const { stdout, stderr } = await ffmpeg([...input, ...after, '-fps_mode', 'passthrough', '-f', 'rawvideo', '-']);
  expect(String(stderr)).toBe('');
  const all = pix_fmt.includes('10') ? new Uint16Array(Uint8Array.from(stdout).buffer) : stdout;
  const length = width * height * (pix_fmt.includes('422') ? 2 : 1.5);
  return Array.from({ length: all.length / length }, (_, frame) => all.subarray(frame * length, (frame + 1) * length));
}

const meanOf = (frame, other, measure) =>
  frame.reduce((sum, value, at) => sum + measure(value - other[at]), 0) / frame.length / frame.BYTES_PER_ELEMENT ** 2;
const numbersIn = (runs) => runs.flatMap(([start, end]) => Array.from({ length: end - start }, (_, at) => start + at));

/** Copied frames are the source's to the bit, and encoded ones are close to it, with no shift of colour. */
async function expectFrames({ path: file, stats }, source, runs) {
  const numbers = numbersIn(runs);
  const [shown, frames, originals] = await Promise.all([frameNumbers(file), decoded(file), decoded(source)]);
  expect(shown).toEqual(numbers);
  const errors = frames.map((frame, place) => meanOf(frame, originals[numbers[place]], Math.abs));
  expect(errors.filter((error) => error === 0).length).toBe(stats.framesCopied);
  expect(Math.max(...errors)).toBeLessThan(3);
  const shifts = frames.map((frame, place) => Math.abs(meanOf(frame, originals[numbers[place]], Number)));
  expect(Math.max(...shifts)).toBeLessThan(0.5);
}

async function tagsOf(file) {
  const entries = 'frame=pix_fmt,color_range,color_space,color_primaries,color_transfer,chroma_location';
  const { frames } = await ffprobe(['-show_entries', entries, file]);
  return [...new Set(frames.map(({ side_data_list, ...tags }) => JSON.stringify(tags)))];
}

const runs = [
  [30, 62],
  [0, 21],
];

describe.concurrent('a smart cut of HEVC', () => {
  test('copies across open GOPs, and encodes the leading frames of the first', async () => {
    const result = await rendered(path, [keep(...runs)]);
    // 36 to 56, and 0 to 20.
    expect(result.stats.framesCopied).toBe(42);
    await expectFrames(result, path, runs);
    expect((await probe(result)).video).toMatchObject({ codec_tag_string: 'hvc1', profile: 'Main' });
  });

  test('shows the frames kept, for any cuts', slow, async () => {
    const run = fc.tuple(fc.nat(FRAMES - 1), fc.integer({ min: 1, max: 50 }));
    const property = fc.asyncProperty(fc.array(run, { minLength: 1, maxLength: 4 }), async (drawn) => {
      const kept = drawn.map(([start, length]) => [start, Math.min(FRAMES, start + length)]);
      await expectFrames(await rendered(path, [keep(...kept)]), path, kept);
    });
    // Copies that meet with no seam between them, and lone encoded frames.
    const examples = [
      [
        [
          [48, 21],
          [24, 21],
          [24, 21],
        ],
      ],
      [
        [
          [11, 23],
          [11, 23],
        ],
      ],
    ];
    await fc.assert(property, { seed: 21, numRuns: 6, examples });
  });

  test('shows the same frames after a seek', slow, async () => {
    const result = await rendered(path, [keep(...runs)]);
    const frames = await decoded(result.path);
    for (const place of [3, 6, 15, 17, 18, 28, 32, 43]) {
      const options = { before: ['-ss', (place - 0.25) / 30], after: ['-frames:v', 12] };
      const sought = await decoded(result.path, options);
      const places = sought.map((frame) => frames.findIndex((other) => frame.equals(other)));
      expect(places).toEqual(numbersIn([[place, Math.min(frames.length, place + 12)]]));
    }
  });

  test.for([
    ['HLG', hdr('arib-std-b67')],
    ['PQ', { ...hdr('smpte2084'), params: `:${MASTERING}:chromaloc=2` }],
    ['10-bit 4:2:2', { args: ['-pix_fmt', 'yuv422p10le'] }],
    ['full range', { filter: 'scale=out_range=pc,setparams=range=pc', args: ['-color_range', 'pc'] }],
    ['no B frames', { params: ':bframes=0' }],
    ['closed GOPs with leading frames', { params: ':open-gop=0:radl=2' }],
    ['sub-layers and sets in its samples', { params: ':temporal-layers=2:repeat-headers=1:aud=1' }],
    ['MPEG-TS around it', { name: 'marked.ts' }],
    ['Matroska around it', { name: 'marked.mkv' }, 'mkv'],
  ])('keeps the frames and tags of a source with %s', slow, async ([, options, format = 'mov']) => {
    const source = await clip(options);
    const result = await rendered(source, [keep(...runs)], { format });
    expect(result.stats.framesCopied).toBeGreaterThan(35);
    await expectFrames(result, source, runs);
    expect(await tagsOf(result.path)).toEqual(await tagsOf(source));
  });

  test('keeps mastering display and light levels, and draws edited frames in the same light', slow, async () => {
    const source = await clip({ ...hdr('smpte2084'), params: `:${MASTERING}` });
    const flip = (direction) => step('flip', { direction }, { start: 21, end: 36 });
    const result = await rendered(source, [
      flip('vertical'),
      flip('horizontal'),
      step('rotate', { degrees: 180 }, { start: 21, end: 36 }),
    ]);
    expect([result.stats.framesCopied, result.warnings]).toEqual([FRAMES - 15, undefined]);
    await expectFrames(result, source, [[0, FRAMES]]);
    const stated = Object.assign({}, ...(await probe(result)).video.side_data_list);
    expect(stated).toMatchObject({ max_content: 900, max_average: 300, max_luminance: '10000000/10000' });
  });

  test('copies from its own render', slow, async () => {
    const first = await rendered(path, [cut([14, 20])]);
    const second = await rendered(first.path, [cut([32, 36])]);
    expect(second.stats.framesCopied).toBeGreaterThan(40);
    expect(await frameNumbers(second)).toEqual(
      numbersIn([
        [0, 14],
        [20, 38],
        [42, FRAMES],
      ]),
    );
    await decoded(second.path);
  });

  test('turns its seams like the copied frames', slow, async () => {
    const [upright, source] = [await clip(hdr('arib-std-b67')), tempPath('turned.mp4')];
    const { stdout } = await ffmpeg(['-h', 'full']);
    const [before, after] = stdout.includes('-display_rotation')
      ? [['-display_rotation', 90], []]
      : [[], ['-metadata:s:v', 'rotate=90']];
    await ffmpeg([...before, '-i', upright, '-c', 'copy', ...after, source]);
    const result = await rendered(source, [keep(...runs)]);
    expect(result.stats.framesCopied).toBe(42);
    expect(await frameNumbers(result, { filter: 'transpose=clock' })).toEqual(numbersIn(runs));
  });

  test('copies up to the frames that an edit list hides at the end', slow, async () => {
    const [bytes, source] = [readFileSync(path), tempPath('trimmed.mp4')];
    const lengthAt = bytes.lastIndexOf('elst') + 12;
    bytes.writeUInt32BE(Math.floor((bytes.readUInt32BE(lengthAt) * 67) / FRAMES), lengthAt);
    writeFileSync(source, bytes);
    const result = await rendered(source, []);
    expect(result.stats).toMatchObject({ framesCopied: 65, framesEncoded: 2 });
    await expectFrames(result, path, [[0, 67]]);
  });

  test('leaves out user data', async () => {
    const result = await rendered(path, [keep([0, 21])]);
    expect([path, result.path].map((file) => readFileSync(file).includes('x265 (build'))).toEqual([true, false]);
  });

  test('is not made where HDR becomes SDR', slow, async () => {
    const result = await rendered(await clip(hdr('arib-std-b67')), [keep([0, 21]), transcode({ hdr: false })]);
    expect([result.stats.framesCopied, (await probe(result)).video.color_transfer]).toEqual([0, 'bt709']);
  });
});

test.for([
  ['10-bit 4:2:2', { args: ['-pix_fmt', 'yuv422p10le'] }],
  ['HLG', hdr('arib-std-b67')],
])("H.264 in %s is copied with videoCodec 'source'", slow, async ([, options]) => {
  const source = await markedVideo({ frames: FRAMES, gop: 12, sound: false, ...options });
  const result = await rendered(source, [keep(...runs)]);
  expect(result.stats.framesCopied).toBeGreaterThan(35);
  await expectFrames(result, source, runs);
  expect(await tagsOf(result.path)).toEqual(await tagsOf(source));
  const places = [30, 2, 6, 33, 50];
  const { sought } = await framesInChromium(result.path, 30, places);
  expect(sought).toEqual(places.map((place) => numbersIn(runs)[place]));
});
