/** @module-tag slow */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { canonical, finished, outputOf } from '#core';
import { ffmpeg, probe, samplesOf, tempFolder, tempPath } from '../../../../fixtures/index.mjs';
import { watchProcesses } from '../../../sdk/test/support/projects.js';
import { planAudio } from '../../src/audio/encode/tracks.js';
import { findDucking } from '../../src/audio/mix/ducking.js';
import { digestOf } from '../../src/audio/mix/keyed.js';
import { withHighPeaks } from '../../src/audio/mix/loudness/high-peaks.js';
import { loudnessOf } from '../../src/audio/mix/loudness/level.js';
import { scanLoudness } from '../../src/audio/mix/loudness/scan.js';
import { sumLevels } from '../../src/audio/mix/loudness/sum-levels.js';
import { applyMaster } from '../../src/audio/mix/master.js';
import { PcmCache } from '../../src/audio/mix/pcm-cache.js';
import { workingRaw } from '../../src/source/audio/pcm.js';
import { ebur128, RATE, tone, wavOf } from '../support/audio.js';
import { testCache } from '../support/context.js';
import { cut, edit, step, testRenderer, transcode } from '../support/renderer.js';

const M4A = { format: 'm4a' };
const cacheDir = tempFolder();
const renderer = testRenderer({ cacheDir });
const ticks = (...seconds) => seconds.map((time) => Math.round(time * RATE));
const finish = (name, args) => ({ op: 'finish', name, args });
const loudness = (lufs, truePeak = -1) => finish('loudness', { lufs, truePeak });

function noiseFrom(seed: number) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 0x7fff_ffff;
    return state / 0x4000_0000 - 1;
  };
}

/** Phrases of two seconds in every three, with knocks at which an encoder switches to short blocks. */
const talking = (time) =>
  time % 3 > 2
    ? 0
    : 0.1 * Math.sin(900 * time + time ** 2) + 0.1 * Math.exp(-400 * (time % 0.31)) * Math.sin(9000 * time);
// At 16 kHz, which an m4a keeps, these take a third of the time.
const [talkPath, songPath] = [wavOf(talking, 70), wavOf(tone(330, 0.05), 7)];
const [talk, song] = await Promise.all([renderer.open(talkPath), renderer.open(songPath)]);
const music = (args = {}) =>
  finish('mix', { media: song.media, at: [0, 1], gainDb: 0, loop: true, duckDb: 12, ...args });
const piece = edit(talk.timeline, music(), loudness(-20));

/** The work that has been done on sound since the call. */
function watchWork() {
  const started = watchProcesses();
  const count = (text) => started.filter(({ spawnargs }) => spawnargs.join(' ').includes(text)).length;
  return () => ({ segments: count('-aac_pns'), decoders: count('-f aac'), processes: started.length });
}

describe('a piece with ducked music and a loudness', () => {
  test('has every sample in its place, with no click where segments join', async () => {
    const [lossy, exact] = [await renderer.render(piece, M4A), await renderer.render(piece, { format: 'wav' })];
    expect((await probe(lossy)).audio).toMatchObject({ start_pts: 0, duration_ts: 70 * RATE });
    const [got, wanted] = await Promise.all([lossy, exact].map((file) => samplesOf(file)));
    const worst = wanted.reduce((most, sample, at) => Math.max(most, Math.abs(got[at] - sample)), 0);
    expect(worst).toBeLessThan(0.01);
  });

  test('costs only the segments from a cut on, and has the bytes of an empty cache', async () => {
    await renderer.render(piece, M4A);
    const shorter = edit(piece, cut(ticks(50, 50.5)));
    const work = watchWork();
    const warm = await renderer.render(shorter, M4A);
    const lufs = await renderer.lufs(shorter, M4A);
    expect(work()).toEqual({ segments: 2, decoders: 1, processes: 3 });
    expect((await testRenderer({ jobs: 1 }).render(shorter, M4A)).sha256).toBe(warm.sha256);
    const heard = await ebur128(warm);
    expect(Math.abs(heard.lufs + 20)).toBeLessThan(0.21);
    expect(Math.abs(heard.lufs - lufs)).toBeLessThan(0.11);
  });

  test('does not treat a voice again after a cut', async () => {
    const voice = ['denoise', 'levelVoice'].map((type) => ({ ...step(type, { amount: 0.5 }), track: 'sound' }));
    const treated = edit(talk.timeline, music({ duckDb: 0 }), ...voice);
    const made = () => ['decoded', 'passages'].map((kind) => readdirSync(join(cacheDir, kind)));
    await renderer.render(treated, M4A);
    const [before, work] = [made(), watchWork()];
    await renderer.render(edit(treated, cut(ticks(65, 65.5))), M4A);
    expect([made(), work()]).toEqual([before, { segments: 1, decoders: 0, processes: 1 }]);
  });
});

test('peaks that the encoder raises are brought under the limit', async () => {
  const noise = noiseFrom(1);
  const hissing = (time) => (time > 25 && time < 25.5 ? 0.5 * Math.sign(noise()) : 0.2 * Math.sin(2000 * time));
  const { timeline } = await renderer.open(wavOf(hissing, 65, 48_000));
  const work = watchWork();
  const result = await renderer.render(edit(timeline, loudness(-12, -6), transcode({ audioBitrate: 64_000 })), M4A);
  const { segments } = work();
  const { lufs, peak } = await ebur128(result);
  expect(peak).toBeLessThanOrEqual(-6);
  expect(Math.abs(lufs + 12)).toBeLessThan(0.6);
  // There are four, of which only the second is encoded again.
  expect(segments).toBeGreaterThan(4);
  expect(segments).toBeLessThan(8);
});

test('segments that cannot be joined are encoded whole', async () => {
  // Only one channel has knocks, so each has a window of its own, and no packet has one slope.
  const path = tempPath('apart.wav');
  const channels = '0.4*exp(-900*mod(t,0.05))*sin(30000*t)|0.1*sin(2000*t)';
  await ffmpeg(['-f', 'lavfi', '-i', `aevalsrc='${channels}':s=${RATE}:d=32`, path]);
  const apart = edit((await renderer.open(path)).timeline, music({ duckDb: 0 }));
  const started = watchProcesses();
  const lossy = await renderer.render(apart, M4A);
  const encoders = started.map(({ spawnargs }) => spawnargs.join(' ')).filter((args) => args.includes('-aac_coder'));
  expect(encoders.map((args) => args.includes('-f adts'))).toEqual([true, true, false]);
  expect((await probe(lossy)).audio).toMatchObject({ start_pts: 0, duration_ts: 32 * RATE });
  const exact = await renderer.render(apart, { format: 'wav' });
  const [got, wanted] = await Promise.all([lossy, exact].map((file) => samplesOf(file)));
  const worstFrom = (second) =>
    wanted
      .slice(second * RATE, (second + 2) * RATE)
      .reduce((most, sample, at) => Math.max(most, Math.abs(got[second * RATE + at] - sample)), 0);
  expect(worstFrom(19)).toBeLessThan(2 * worstFrom(9));
});

describe('levels that are summed from the materials', () => {
  const cache = testCache({ sourcePath: (sha256) => (sha256 === talk.media.sha256 ? talkPath : songPath) });
  async function open(edited, context) {
    const timeline = finished(edited);
    const plan = await planAudio(timeline, outputOf(timeline, 'm4a'), context);
    const pcm = new PcmCache(workingRaw(plan.encoding), context);
    return { plan, pcm, master: await applyMaster(plan, pcm) };
  }

  test('give the loudness and the high peaks of the mix', async () => {
    const ops = [music({ gainDb: 6, fadeOut: [3, 1] }), finish('fade', { in: RATE }), loudness(-20)];
    await cache.call(async (context) => {
      const { plan, pcm, master } = await open(edit(talk.timeline, cut(ticks(4.0003, 5)), ...ops), context);
      const summed = await sumLevels(master, plan, pcm);
      const scanned = await scanLoudness(master, plan.length, pcm.raw, context);
      expect(Math.abs(loudnessOf(summed) - loudnessOf(scanned))).toBeLessThan(0.02);
      expect(scanned.peaks.filter((peak, at) => peak > 0.1 && peak > summed.peaks[at] * 1.035)).toHaveLength(0);
      const { peaks } = await withHighPeaks(summed, 0.14, master, pcm.raw, context);
      const high = (all) => [...all.entries()].filter(([, peak]) => peak > 0.15);
      expect(high(peaks).length).toBeGreaterThan(100);
      expect(high(peaks)).toEqual(high(scanned.peaks));
    });
  });

  test('duck the music within one cell of where the piece itself would', async () => {
    await cache.call(async (context) => {
      const { plan, pcm, master } = await open(edit(piece, cut(ticks(4.0003, 5))), context);
      const read = vi.fn(await pcm.mixdown(plan.piece));
      const summed = (await findDucking({ read, keyOf: master.keyOf }, plan, pcm))(12);
      expect(read).not.toHaveBeenCalled();
      // Inputs that overlap are read, and not summed.
      const doubled = { ...plan.piece, mixInputs: plan.piece.mixInputs.flatMap((input) => [input, input]) };
      const scanned = (await findDucking({ read, keyOf: master.keyOf }, { ...plan, piece: doubled }, pcm))(12);
      expect(read).toHaveBeenCalled();
      // A phrase that begins within half a millisecond of a cell's edge may count for the cell beside it.
      const isNear = (gain, at) => {
        const near = scanned.gains.subarray(Math.max(0, at - 1), at + 2);
        return gain > Math.min(...near) - 0.01 && gain < Math.max(...near) + 0.01;
      };
      expect(summed.gains.findIndex((gain, at) => !isNear(gain, at))).toBe(-1);
      expect(Math.min(...summed.gains)).toBeCloseTo(0.251);
    });
  });

  test('read no sound again after a cut', async () => {
    await cache.call(async (context) => {
      const before = await open(piece, context);
      await sumLevels(before.master, before.plan, before.pcm);
      const { plan, pcm, master } = await open(edit(piece, cut(ticks(1, 1.3))), context);
      const reads = [vi.spyOn(master, 'read'), vi.spyOn(pcm, 'material')];
      expect(await sumLevels(master, plan, pcm)).toBeDefined();
      for (const read of reads) expect(read).not.toHaveBeenCalled();
    });
  });

  test('are not trusted where a mix doubles the piece', async () => {
    const doubled = edit(talk.timeline, music({ media: talk.media, duckDb: 0 }), loudness(-20));
    expect(Math.abs((await ebur128(await renderer.render(doubled, M4A))).lufs + 20)).toBeLessThan(0.21);
  });
});

test('ranges with equal keys have equal samples, whatever was edited', async () => {
  const louder = (range) => ({ ...step('volume', { gainDb: 18 }, range), track: 'sound' });
  const base = edit(talk.timeline, cut(ticks(8, 70)));
  const endings = [[], [cut(ticks(7.5, 8))], [cut(ticks(4, 4.001))], [cut(ticks(3.999, 5))], [cut(ticks(1, 1.5))]];
  const mixes = [[], [music()], [music({ fadeOut: [2, 1] })], [music({ end: [4, 1], duckDb: 0, gainDb: 30 })]];
  const levels = [[finish('fade', { out: RATE })], [], [louder({ start: 4 * RATE, end: 6 * RATE })], [loudness(-20)]];
  const samplesByKey = new Map<string, string>();
  let reused = 0;
  await testCache({ sourcePath: (sha256) => (sha256 === talk.media.sha256 ? talkPath : songPath) }).call(
    async (context) => {
      for (const ops of endings.flatMap((a) => mixes.flatMap((b) => levels.map((c) => [...c, ...b, ...a])))) {
        const timeline = finished(edit(base, ...ops));
        const plan = await planAudio(timeline, outputOf(timeline, 'm4a'), context);
        const { read, keyOf } = await applyMaster(plan, new PcmCache(workingRaw(plan.encoding), context));
        for (let start = 0; start < 8 * RATE; start += RATE) {
          const [key, samples] = [canonical(keyOf({ start, end: start + RATE })), digestOf(read(start, RATE))];
          if (samplesByKey.has(key)) reused++;
          expect(samples, key).toBe(samplesByKey.get(key) ?? samples);
          samplesByKey.set(key, samples);
        }
      }
    },
  );
  expect(reused).toBeGreaterThan(100);
});
