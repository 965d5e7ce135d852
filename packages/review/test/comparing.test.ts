import { afterAll, expect, test } from 'vitest';
import { markedSound, markedStill, markedVideo } from '../../../fixtures/index.mjs';
import { launchBrowser } from '../../../scripts/browser.mjs';
import { projectOf } from '../../sdk/test/support/projects.js';
import { soon, visitIn } from './visiting.js';

const SLOW = { tags: ['slow'] };
const [browser, clip] = await Promise.all([launchBrowser(), markedVideo({ seconds: 3 })]);
afterAll(() => browser.close());

test('both copies of a cold open, and reversed frames, show beside the same material', SLOW, async () => {
  const { path, main } = await projectOf(clip);
  await main.keep({ ranges: ['1..2', '0..3'] });
  const { page, frames, pick, press } = await visitIn(browser, path);
  await soon(frames).toEqual([30]);
  await press('c');
  await soon(frames).toEqual([30, 30]);
  expect(await page.getByText('Not in this version').count()).toBe(0);
  await press('Shift+ArrowRight', 'Shift+ArrowRight', 'ArrowRight');
  await soon(frames).toEqual([31, 31]);

  const reversed = await main.reverse({ end: 1 });
  await press('Escape');
  await pick(reversed);
  await page.getByRole('heading', { name: /^reverse/ }).waitFor();
  await soon(frames).toHaveLength(1);
  await press('c');
  await soon(frames).toHaveLength(2);
  await press('Home', 'ArrowRight');
  await soon(frames).toEqual([58, 58]);
});

test.each([
  [{ fps: 10 }, '10 fps', 3],
  [{ format: 'gif' }, '15 fps', 2],
])('after transcode %j, the caption and the frame step follow the file', SLOW, async (settings, caption, stride) => {
  const { path, main } = await projectOf(clip);
  await main.transcode(settings);
  const { page, frames, press } = await visitIn(browser, path);
  await page.locator('figcaption').getByText(caption).waitFor();
  await soon(frames).not.toEqual([]);
  await soon(frames).not.toEqual([null]);
  const [first] = await frames();
  await press('ArrowRight');
  await soon(frames).toEqual([first + stride]);
});

test('the wipe lays a cropped and turned photo on its original', SLOW, async () => {
  const { path, main, imported } = await projectOf(await markedStill({ width: 200, height: 100 }));
  await main.crop({ x: 100, y: 0, width: 50, height: 50 });
  await main.rotate({ degrees: 90 });
  const { page, pick, press } = await visitIn(browser, path);
  await page.locator('.b img').waitFor();
  await press('c');
  await pick(imported);
  const inShares = async () => {
    const [whole, part] = await Promise.all(['.a', '.b'].map((side) => page.locator(`${side} img`).boundingBox()));
    const { x, y, width, height } = whole;
    const shares = [(part.x - x) / width, (part.y - y) / height, part.width / width, part.height / height];
    return shares.map((share) => Math.round(share * 100));
  };
  await soon(inShares).toEqual([50, 50, 50, 25]);

  // A still has no timeline, and takes its place.
  const { y, height } = await page.getByRole('region', { name: 'Player' }).boundingBox();
  expect(y + height).toBeCloseTo(page.viewportSize().height, 0);
  await page.setViewportSize({ width: 380, height: 760 });
  await soon(() => page.getByRole('tab').allTextContents()).toEqual(['History', 'Notes', 'Actions']);
});

test('the waveform has a playhead, and neither a long name nor a note upsets the history', SLOW, async () => {
  const { path, project } = await projectOf(await markedSound({ seconds: 2 }), { actor: 'agent:editor' });
  const name = 'a-very-long-name-for-a-branch-that-an-agent-made-up';
  await project.fork(name);
  const { page, rows, press } = await visitIn(browser, path);
  const waveform = page.getByRole('img', { name: 'Waveform' });
  await waveform.waitFor();
  const isWhole = (actor) => actor.clientWidth > 0 && actor.scrollWidth <= actor.clientWidth;
  expect(await rows.first().locator('.actor').evaluate(isWhole)).toBe(true);

  const note = await project.branch(name).note({ at: 1, text: 'Too <b>loud</b>' });
  await rows.first().getByText('Too <b>loud</b>', { exact: true }).waitFor();
  expect(await rows.nth(1).getAttribute('aria-selected')).toBe('true');
  await project.acceptNote(note.id);
  await soon(() => rows.first().textContent()).toMatch(/^accepted.*Too <b>loud/);

  await press('Shift+ArrowRight');
  await soon(() => waveform.locator('line').getAttribute('x1')).toBe('500');
});
