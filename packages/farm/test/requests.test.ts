import { copyFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { createChunkWorker, describeChunk, readChunkRequest } from '#render';
import { Session } from '#sdk';
import { markedStill, markedVideo, tempFolder, tempPath } from '../../../fixtures/index.mjs';
import { allLocations } from '../../render/src/cache/layout.js';
import { turnedVideo } from '../../render/test/support/turned.js';
import { LazyRenderer } from '../../sdk/src/project/renderer.js';

const FONT = fileURLToPath(new URL('../../render/fonts/Inter-SemiBold.ttf', import.meta.url));
const CORNERS = Array.from({ length: 8 }, (_, corner) => [0, 1, 2].map((bit) => 1 - ((corner >> bit) & 1)).join(' '));

let source: string;
beforeAll(async () => {
  source = await markedVideo({ seconds: 3, rate: 10, gop: 10, sound: false });
});

/** Renders through a chunk worker that is told of each chunk in JSON, and gets no file but by its hash. */
async function throughWorker(build, { cacheMaxBytes = 2 ** 30, change = (request) => request, from = source } = {}) {
  const session = await Session.open(tempPath('test.cutlog'));
  onTestFinished(() => session.close());
  const { handle: project, store, refs, settings } = session.project;
  await project.branch('main').import(from);
  await build(project.branch('main'));
  const [requests, outcomes, fetched, cacheDir] = [[], [], [], tempFolder()];
  const fetchSource = async (sha256, path) => {
    fetched.push(sha256);
    copyFileSync(store.sources.path(sha256), path);
  };
  const chunkWorker = await createChunkWorker({ cacheDir, cacheMaxBytes, jobs: 2, filters: new Map(), fetchSource });
  onTestFinished(() => chunkWorker.close());
  const executor = (context) => ({
    concurrency: 1,
    async make(task) {
      requests.push(JSON.parse(JSON.stringify(await describeChunk(task, context))));
      const onResult = async (_, { path }) => copyFileSync(path, task.path);
      const listener = { signal: context.signal, onFrames() {}, onResult };
      const [{ value, reason }] = await chunkWorker.make([readChunkRequest(change(requests.at(-1)))], listener);
      if (reason) throw reason;
      outcomes.push(value);
      return { encoded: true };
    },
  });
  const renderer = await new LazyRenderer(store, settings).withCache(tempFolder(), { executor });
  const render = () => renderer.render(refs.timeline('main'));
  return { project, render, chunkWorker, requests, outcomes, fetched, cacheDir };
}

test('layers, stills, fonts and LUTs travel by hash, and give the same bytes', { tags: ['slow'] }, async () => {
  const [still, logo, other] = await Promise.all([
    markedStill({ width: 64, height: 48 }),
    markedStill({ width: 32, height: 32 }),
    markedVideo({ seconds: 1, rate: 10, width: 64, height: 36, sound: false }),
  ]);
  const lut = tempPath('negative.cube');
  writeFileSync(lut, ['LUT_3D_SIZE 2', ...CORNERS].join('\n'));
  const { project, render, requests, fetched } = await throughWorker((main) =>
    main.apply([
      { type: 'trim', end: 1.5 },
      { type: 'speed', factor: 2, end: 0.4 },
      { type: 'insert', source: still, duration: 1, transition: { type: 'dissolve', duration: 0.3 } },
      { type: 'overlay', source: other, width: 40, start: 0.2, end: 0.6 },
      { type: 'overlay', source: logo, width: 16, gravity: 'north' },
      { type: 'text', text: 'Hello', font: FONT, size: 14 },
      { type: 'grade', lut },
      { type: 'blur', x: 2, y: 20, width: 30, height: 20, end: 0.2 },
      { type: 'resize', width: 96, height: 96, fit: 'blur' },
      { type: 'fade', out: 0.3 },
    ]),
  );
  expect((await render()).sha256).toBe((await project.render('main')).sha256);
  expect([fetched.length, new Set(fetched).size]).toEqual([6, 6]);
  expect(requests[0].needs.sharp).toContain('libvips');
  expect(JSON.stringify(requests)).not.toMatch(/filters|options|\//);
});

test('HDR and its metadata travel with the request, and give the same bytes', { tags: ['slow'] }, async () => {
  const filter = 'format=yuv422p10le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084';
  const args = ['-c:v', 'libx265', '-pix_fmt', 'yuv422p10le', '-x265-params', 'log-level=none:max-cll=900,300'];
  const from = await markedVideo({ frames: 4, sound: false, filter, args });
  const edits = [
    { type: 'overlay', source, width: 40 },
    { type: 'text', text: 'Hello', size: 14 },
    { type: 'transcode', videoCodec: 'hevc' },
  ];
  const { project, render, requests } = await throughWorker((main) => main.apply(edits), { from });
  expect((await render()).sha256).toBe((await project.render('main')).sha256);
  const working = { bits: 10, chroma: '422', transfer: 'pq' };
  expect(requests[0].encoding).toMatchObject({ working, mastering: { light: [900, 300] } });
});

test('a worker turns the seams of rotated video back', { tags: ['slow'] }, async () => {
  const from = await turnedVideo(90, { frames: 20, gop: 10, sound: false });
  const { project, render, requests } = await throughWorker((main) => main.trim({ start: '4f' }), { from });
  expect((await render()).sha256).toBe((await project.render('main')).sha256);
  expect(requests.map(({ encoding }) => encoding.seam.rotation)).toEqual([90]);
});

test('only the chunks beside copied GOPs are requested, and a source larger than the cache is fetched once', {
  tags: ['slow'],
}, async () => {
  const cut = (main) => main.cut({ ranges: ['0.3..0.5', '2.3..2.5'] });
  const { project, render, chunkWorker, requests, fetched, cacheDir } = await throughWorker(cut, { cacheMaxBytes: 0 });
  const { sha256, stats } = await render();
  expect(stats).toMatchObject({ framesCopied: 10, framesEncoded: 16 });
  expect(sha256).toBe((await project.render('main')).sha256);
  expect([requests.length, fetched.length]).toEqual([2, 1]);

  const [{ needs }] = requests;
  expect(await chunkWorker.lacks(needs)).toEqual([]);
  expect(await chunkWorker.lacks({ ...needs, build: 'other', sharp: 'sharp 0.1', plugins: ['acme.denoise'] })).toEqual([
    'have another build of ffmpeg or libx264',
    'lack sharp 0.1',
    'lack the plugin acme.denoise',
  ]);
  expect(await chunkWorker.lacks({ ...needs, cutlog: '0.0.1' })).toEqual([
    expect.stringMatching(/in place of 0\.0\.1$/),
  ]);
  await chunkWorker.close();
  expect(allLocations(cacheDir)).toEqual([]);
});

test('a request that is not what its key says is declined, and one with text in the wrong place is refused', async () => {
  const change = (request) => ({ ...request, encoding: { ...request.encoding, crf: 40 } });
  const { render, requests, outcomes, chunkWorker } = await throughWorker((main) => main.grade({ gamma: 2 }), {
    change,
  });
  await expect(render()).rejects.toThrow();
  expect(outcomes).toEqual(['declined']);

  const [request] = requests;
  const altered = (alter) => {
    const copy = structuredClone(request);
    alter(copy, copy.pieces[0].stages[0].step);
    return () => readChunkRequest(copy);
  };
  expect(altered((copy) => Object.assign(copy, { command: [] }))).toThrow('Unrecognized key');
  expect(altered((copy) => Object.assign(copy.pieces[0], { filters: [] }))).toThrow('job.pieces.0 is');
  expect(altered((copy) => copy.files.push('clip.mp4'))).toThrow('job.files.1 is');
  expect(altered((copy) => Object.assign(copy.feed.source, { decoder: 'other' }))).toThrow('job.feed');
  expect(altered((copy) => Object.assign(copy.encoding, { preset: '-y' }))).toThrow('job.encoding.preset is');
  expect(altered((_, step) => Object.assign(step.args, { lut: 'look.cube' }))).toThrow('step.args.lut is');
  expect(altered((_, step) => Object.assign(step.args, { gamma: 'val*2' }))).toThrow('step.args.gamma is');
  const unlisted = altered((_, step) => Object.assign(step.args, { lut: 'a'.repeat(64) }))();
  const [{ reason }] = await chunkWorker.make([unlisted], { signal: new AbortController().signal });
  expect(reason.message).toContain('not among its files');
});

test('cards, pushes, frozen frames and reversed clips give the same bytes', { tags: ['slow'] }, async () => {
  const { project, render } = await throughWorker((main) =>
    main.apply([
      { type: 'insert', color: 'navy', text: 'End', duration: 1, transition: 'push-left' },
      { type: 'freeze', at: 2.7, duration: 0.3 },
      { type: 'reverse', start: 1 },
    ]),
  );
  expect((await render()).sha256).toBe((await project.render('main')).sha256);
});

test('motion gives the same bytes, and a chunk is told only of the keys that reach it', {
  tags: ['slow'],
}, async () => {
  const keyframes = [0, 1, 2, 3].map((at) => ({ at, x: 20 * at }));
  const { project, render, requests } = await throughWorker((main) =>
    main.apply([
      { type: 'zoom', to: { scale: 1.2 } },
      { type: 'mark', shape: 'arrow', y: 9, width: 20, height: 20, fadeIn: 0.3, keyframes },
    ]),
  );
  expect((await render()).sha256).toBe((await project.render('main')).sha256);
  const keys = requests.at(-1).pieces.flatMap(({ stages }) => stages.flatMap(({ step }) => step.keys.x ?? []));
  expect(keys.map(({ value }) => value)).toEqual([40, 60]);
});
