import { writeFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { framesOf, markedSound, markedVideo, tempPath } from '../../../fixtures/index.mjs';
import { launchBrowser } from '../../../scripts/browser.mjs';
import { projectOf } from '../../sdk/test/support/projects.js';
import { served } from './reviewing.js';
import { soon, visitIn } from './visiting.js';

const browser = await launchBrowser();
afterAll(() => browser.close());

/** Runs in the page: a whole preview is not asked for until `finishWhole()`, as if it took that long. */
function delayWhole() {
  const { fetch } = window;
  const finished = new Promise((resolve) => {
    window.finishWhole = resolve;
  });
  window.fetch = async (url, options) => {
    const { call, params } = JSON.parse(options?.body ?? '{}');
    if (call === 'playable' && !params.part) await finished;
    return fetch(url, options);
  };
}

async function visitWhileRendering(path) {
  const visit = await visitIn(browser, path);
  await visit.page.addInitScript(delayWhole);
  await visit.page.reload();
  const seek = (name, seconds) => visit.page.getByRole('slider', { name }).fill(`${seconds}`);
  return { ...visit, seek };
}

test.for([
  ['30000/1001', undefined],
  [30, 12],
  [24, 60],
])('a part at %s fps, shown at %s, covers its seconds with the frames of the whole', async ([rate, fps]) => {
  const { path, main } = await projectOf(await markedVideo({ rate, seconds: 2 }));
  if (fps) await main.transcode({ fps });
  const { url, call } = await served(path);
  const shown = async (part) => {
    const { result } = await call({ call: 'playable', params: { ref: 'main', part } });
    const file = tempPath('part.mp4');
    writeFileSync(file, await (await fetch(url + result.url)).bytes());
    return { ...result, frames: (await framesOf(file)).map(({ number }) => number) };
  };
  const [whole, { start, end, frames }] = [await shown(), await shown({ start: 0.55, end: 1.3 })];
  expect([start <= 0.55, start > 0.4, end >= 1.3, end < 1.45]).toEqual([true, true, true, true]);
  const frameAt = (seconds) => Math.round(seconds * (fps ?? 30000 / 1001));
  expect(frames).toEqual(whole.frames.slice(frameAt(start), frameAt(end)));
});

test('a long video plays from anywhere before the whole of it is rendered', { tags: ['slow'] }, async () => {
  const { path, main, imported } = await projectOf(await markedVideo({ rate: 10, seconds: 77 }));
  await main.cut({ ranges: ['1..2'] });
  const { page, press, click, pick, frames, seek, stopped } = await visitWhileRendering(path);
  await soon(frames).toEqual([0]);
  await page.getByText('Rendering the rest').waitFor();
  await seek('Seek after', 45);
  await soon(frames).toEqual([460]);
  await press('ArrowLeft');
  await soon(frames).toEqual([459]);

  await seek('Seek after', 74);
  await soon(frames).toEqual([750]);
  await press('l');
  await soon(frames).toEqual([769]);
  await stopped();

  await seek('Seek after', 29.5);
  await click('Compare');
  await pick(imported);
  await soon(frames).toEqual([305, 305]);
  await page.evaluate(() => window.finishWhole());
  await soon(() => page.getByText('Rendering').count()).toBe(0);
  await soon(frames).toEqual([305, 305]);
});

test('a long sound plays on from one part into the next', { tags: ['slow'] }, async () => {
  const { path } = await projectOf(await markedSound({ seconds: 61 }));
  const { page, press, seek, stopped } = await visitWhileRendering(path);
  await seek(/^Seek/, 59.2);
  await press('l');
  await soon(() => page.locator('audio').evaluateAll((all) => all.map(({ duration }) => Math.round(duration)))).toEqual(
    [1],
  );
  await stopped();
  expect(Number(await page.getByRole('slider', { name: /^Seek/ }).inputValue())).toBeGreaterThan(60.9);
});
