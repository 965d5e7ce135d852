/** @module-tag slow */
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { outputOf } from '#core';
import {
  ffmpeg,
  markedVideo,
  probe,
  samplesOf,
  syncOffsets,
  tempPath,
  worstSyncMs,
} from '../../../../fixtures/index.mjs';
import { watchProcesses } from '../../../sdk/test/support/projects.js';
import { copyAac } from '../../src/audio/encode/aac/copy.js';
import { slipped, withInputs } from '../../src/audio/encode/aac/plan.js';
import { findAacSource } from '../../src/audio/encode/aac/source.js';
import { planAudio, renderSound } from '../../src/audio/encode/tracks.js';
import { applyMaster } from '../../src/audio/mix/master.js';
import { PcmCache } from '../../src/audio/mix/pcm-cache.js';
import { workingRaw } from '../../src/source/audio/pcm.js';
import { wavOf } from '../support/audio.js';
import { testCache } from '../support/context.js';
import { cut, edit, testRenderer, transcode } from '../support/renderer.js';

const RATE = 48_000;
/** A glide with knocks in it, at which an encoder switches to short blocks. */
const knocking = (time) =>
  0.3 * Math.sin(900 * time + 20 * time ** 2) + 0.3 * Math.exp(-400 * (time % 0.11)) * Math.sin(30_000 * time);
const wav = wavOf(knocking, 24, RATE);
const CUTS = cut(...Array.from({ length: 10 }, (_, at) => [17 + at * 21, 18 + at * 21]));

async function made(...args) {
  const path = tempPath('source.mp4');
  await ffmpeg([...args, path]);
  return path;
}

const PICTURE = ['-f', 'lavfi', '-i', 'color=s=32x32:r=10:d=24'];
/** Noise substitution is off, as no two decodings of it are equal. */
const encoded = (...args) => made(...PICTURE, '-i', wav, '-aac_coder', 'fast', '-aac_pns', 0, '-b:a', '128k', ...args);
const [mono, stereo] = await Promise.all([encoded(), encoded('-ac', 2)]);
const noisy = markedVideo({ rate: 10, seconds: 24 });
const humming = markedVideo({ rate: 10, seconds: 24, soundFilter: 'aeval=0.5*sin(2*PI*210*t)' });
const shifted = (picture, sound) =>
  made('-itsoffset', picture, '-i', mono, '-itsoffset', sound, '-i', mono, '-map', '0:v', '-map', '1:a', '-c', 'copy');

const restamped = (source, time) => made('-i', source, '-c', 'copy', '-bsf:a', `setts=ts=${time}`);

async function opened(source, ...ops) {
  const timeline = edit((await testRenderer().open(source)).timeline, ...ops);
  const { call } = testCache({ sourcePath: () => source });
  const plan = await call((context) => planAudio(timeline, outputOf(timeline), context));
  const path = tempPath('track.mp4');
  return { timeline, call, plan, path, tryCopy: () => call((context) => copyAac(plan, path, context)) };
}

/** As from another encoder: the chosen packets have the other shape of window. */
async function reshaped(isChosen) {
  const { call, plan } = await opened(mono);
  const aac = await call((context) => findAacSource(plan.piece.materials[0].source, plan.encoding, context));
  const [bytes, path] = [readFileSync(mono), tempPath('reshaped.mp4')];
  let at = 0;
  for (const [index, packet] of aac.packets(1, Number.POSITIVE_INFINITY).entries()) {
    at = bytes.indexOf(packet, at);
    if (isChosen(index)) bytes[at + 2] ^= 0x20;
  }
  writeFileSync(path, bytes);
  return path;
}

describe('a track made of the packets of its source', () => {
  test.each([
    ['is mono', () => mono],
    ['is stereo', () => stereo],
    ['is at 44.1 kHz', () => encoded('-ar', 44_100)],
    ['has timestamps that jitter', () => restamped(mono, 'TS+5*mod(N\\,3)*gt(N\\,2)')],
    ['starts late', () => shifted(0, 0.31)],
    ['starts early', () => shifted(0.4, 0)],
    ['was trimmed by an edit list', () => made('-ss', 0.7, '-i', mono, '-c', 'copy')],
    ['has no edit list', () => encoded('-af', 'asetpts=PTS+1024', '-bf', 0, '-use_editlist', 0)],
    ['has mostly windows that ffmpeg would not choose', () => reshaped((packet) => packet % 4 > 0)],
  ])('is the decoded source, without a click, when the sound %s', async (_, source) => {
    const { call, plan, path, tryCopy } = await opened(await source(), CUTS);
    expect(await tryCopy()).toBe(true);
    const { encoding, window, piece } = plan;
    const expected = await call(async (context) => {
      const [{ source, length }] = piece.materials;
      const [{ time, stored }] = (await findAacSource(source, encoding, context)).segments;
      const onGrid = withInputs(
        plan,
        piece.mixInputs.map((mixInput) => slipped(mixInput, length, time - stored)),
      );
      const leads = ({ mixInputs }) => mixInputs.map(({ from, start }) => from - start);
      const slips = leads(onGrid.piece).map((lead, at) => Math.abs(lead - leads(piece)[at]));
      expect(Math.max(...slips)).toBeLessThanOrEqual(512);
      return (await applyMaster(onGrid, new PcmCache(workingRaw(encoding), context))).read(0, window.length - 2048);
    });
    expect((await probe(path)).audio).toMatchObject({ start_pts: 0, duration_ts: window.length });
    const samples = await samplesOf(path, encoding);
    const errors = expected.map((sample, at) => Math.abs(sample - samples[at]));
    expect(errors.filter((error) => error < 1e-4).length / errors.length).toBeGreaterThan(0.85);
    // Aliasing that does not cancel is as loud as the sound itself.
    expect(errors.subarray(4096).reduce((most, error) => Math.max(most, error))).toBeLessThan(0.08);
  });

  test('costs two processes and has the same bytes, whatever is cached', async () => {
    const { timeline, call } = await opened(stereo, CUTS);
    const next = edit(timeline, cut([5, 7]));
    await call((context) => renderSound(timeline, outputOf(timeline), context));
    const started = watchProcesses();
    const warm = await call((context) => renderSound(next, outputOf(next), context));
    expect(started.length).toBe(2);
    const cold = await testCache({ sourcePath: () => stereo }).call((context) =>
      renderSound(next, outputOf(next), context),
    );
    expect(cold.sha256).toBe(warm.sha256);
  });

  test.each([
    ['mp4', '44100'],
    ['mov', '44100'],
    ['mkv', '48000'],
  ])('from 44.1 kHz, in %s, is at %s Hz and in step with the picture', async (format, rate) => {
    const source = await markedVideo({ rate: 10, seconds: 24, sampleRate: 44_100 });
    const { open, render } = testRenderer();
    const rendered = await render(edit((await open(source)).timeline, CUTS, transcode({ format })));
    expect((await probe(rendered)).audio.sample_rate).toBe(rate);
    expect(await worstSyncMs(rendered, source)).toBeLessThan(12);
  });

  test.each([
    ['runs fast', 'TS-floor(N*2.5)', (seconds) => -2.44 * seconds],
    ['runs slow', 'TS+floor(N*2.5)', (seconds) => 2.44 * seconds],
    ['leaps', 'TS+9000*gt(N\\,510)', (seconds) => (seconds > 10.9 ? 187.5 : 0)],
  ])('follows a clock that %s, in step with the picture and without a click', async (_, time, lateMs) => {
    const [marked, tone] = await Promise.all([noisy, humming].map(async (path) => restamped(await path, time)));
    const { open, render } = testRenderer();
    const rendered = await render(edit((await open(marked)).timeline, cut([15, 18])));
    const offsets = (await syncOffsets(rendered, await noisy)).filter(
      ({ time }) => time > 2 && Math.abs(time - 10.6) > 0.4,
    );
    // Half a packet, and as much as a clock may be off before its sound is moved.
    expect(Math.max(...offsets.map(({ time, ms }) => Math.abs(ms + lateMs(time + 0.3))))).toBeLessThan(10.7 + 8);

    const { tryCopy, path } = await opened(tone, cut([15, 18]));
    expect(await tryCopy()).toBe(true);
    const samples = (await samplesOf(path)).subarray(4096, -4096);
    const steepest = samples.reduce(
      (most, sample, at) => Math.max(most, Math.abs(sample - (samples[at - 1] ?? sample))),
      0,
    );
    expect(steepest).toBeLessThan(0.04);
  });

  function damaged() {
    const [bytes, path] = [readFileSync(stereo), tempPath('damaged.mp4')];
    writeFileSync(path, bytes.fill(0, bytes.length >> 1, (bytes.length >> 1) + 2000));
    return path;
  }

  test.each([
    ['copying is off', () => mono, [transcode({ copy: false })]],
    ['there is a size to fit', () => mono, [transcode({ maxBytes: 1e7 })]],
    ['the source has another rate', () => encoded('-ar', 32_000), []],
    ['no window of the source can be matched', () => reshaped(() => true), []],
    ['the source is damaged', damaged, []],
  ])('is not made when %s', async (_, source, ops) => {
    expect(await (await opened(await source(), ...ops)).tryCopy()).toBe(false);
  });
});
