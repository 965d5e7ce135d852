import { afterAll, expect, test } from 'vitest';
import { ffmpeg, markedSound, markedStill, markedVideo, tempPath } from '../../../fixtures/index.mjs';
import { launchBrowser } from '../../../scripts/browser.mjs';
import { projectOf } from '../../sdk/test/support/projects.js';
import { soon, visitIn } from './visiting.js';

const SLOW = { tags: ['slow'] };
const browser = await launchBrowser();
afterAll(() => browser.close());

const itemsOf = (page, name) => page.getByRole('toolbar', { name: `${name} track` }).getByRole('button');
const positionOn = (page) => async () => (await page.getByRole('timer').textContent()).split(' ')[0];

test('shows every track, says which edits made a thing, and drops one', SLOW, async () => {
  const [clip, photo, sound] = await Promise.all([
    markedVideo({ seconds: 3 }),
    markedStill(),
    markedSound({ seconds: 1 }),
  ]);
  const { path, project, main } = await projectOf(clip, { actor: 'agent:editor' });
  await main.cut({ ranges: [{ start: 1, end: 1.5 }] }, { why: 'A cough' });
  await main.cutaway({ source: await markedVideo({ seconds: 1 }), start: 0.2, end: 0.6 });
  await main.overlay({ source: photo, width: 20, end: 1 });
  await main.text({ text: '<b>Hello</b>', start: 1.5, end: 2 }, { why: 'Greet them' });
  await main.captions({ cues: [{ text: 'First words', start: 0, end: 1 }] });
  await main.addSound({ source: sound, at: 1 });
  await project.fork('short');
  const short = project.branch('short');
  await short.note({ at: 2.2, text: 'Too long' });
  const mixed = await short.mix({ source: sound });
  const { page, click, pick, dialog } = await visitIn(browser, path);
  const names = ['notes', 'before', 'after', 'cutaway', 'overlay', 'titles', 'captions', 'sound', 'added', 'music'];
  await soon(() => page.locator('.track:has([role="toolbar"]) .track-name').allTextContents()).toEqual(names);
  for (const drawn of ['.picture .frame', '.of-cutaway .frame', '.peaks']) await page.locator(drawn).first().waitFor();

  // A drag scrubs if it begins on a track, wherever it goes, and not if it only crosses one.
  const { x, y, width } = await page.getByRole('toolbar', { name: 'after track' }).boundingBox();
  const drag = async (from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 4 });
    await page.mouse.up();
  };
  await drag([x + 5, y + 5], [x + width * 0.5, y - 200]);
  await soon(positionOn(page)).toMatch(/^0:01.2/);
  await drag([x + width * 0.9, 20], [x + width * 0.9, y + 5]);
  expect(await positionOn(page)()).toMatch(/^0:01.2/);

  await itemsOf(page, 'notes').click();
  await soon(positionOn(page)).toBe('0:02.20');

  const origin = page.getByRole('region', { name: 'Edits that made this' });
  await itemsOf(page, 'after').first().focus();
  await page.keyboard.press('ArrowRight');
  await soon(positionOn(page)).toBe('0:01.00');
  await page.keyboard.press('Enter');
  await soon(() => origin.locator('li b').allTextContents()).toEqual(['addSound', 'cut', 'import']);
  expect(await origin.textContent()).toMatch(/A cough.*agent:editor.*plays 0:01.50 of/);
  await page.keyboard.press('Escape');
  await soon(() => page.evaluate(() => document.activeElement.title)).toContain('0:01.00–0:02.50');

  await itemsOf(page, 'titles').click();
  await soon(() => origin.locator('h3, q').allTextContents()).toEqual(['<b>Hello</b>', 'Greet them']);
  await origin.getByRole('button', { name: /^Drop text/ }).click();
  // The title was made on main, but the person is looking at short.
  expect(await dialog.getByLabel('Branch').inputValue()).toBe('short');
  await click('Drop', dialog);
  await soon(() => page.locator('.track:has([role="toolbar"]) .track-name').allTextContents()).toContain('music');
  await soon(() => itemsOf(page, 'titles').count()).toBe(0);

  // What has been set aside cannot be dropped again.
  await pick(mixed);
  await itemsOf(page, 'titles').click();
  await origin.getByText('Greet them').waitFor();
  expect(await origin.getByRole('button', { name: /^Drop/ }).count()).toBe(0);
});

test(
  'an hour in 2,000 clips draws and asks for only what is in view, and every difference can be reached',
  SLOW,
  async () => {
    const hour = tempPath('hour.mp4');
    const inputs = ['-f', 'lavfi', '-i', 'color=gray:s=32x18:r=2:d=4600'];
    await ffmpeg([...inputs, '-preset', 'ultrafast', '-g', '20', hour]);
    const { path, main } = await projectOf(hour);
    const startOf = (index) => Math.floor(index * 4.6) / 2 + 1.5;
    await main.cut({
      ranges: Array.from({ length: 2000 }, (_, at) => ({ start: startOf(at), end: startOf(at) + 0.5 })),
    });
    const { page, calls, click } = await visitIn(browser, path);
    const timeline = page.getByRole('region', { name: 'Timeline' });
    const elements = () => timeline.locator('*').count();
    const timesAsked = () => calls.filter(({ call }) => call === 'sourceFrame').map(({ params }) => params.time);
    const ticks = () => timeline.locator('.tick').allTextContents();
    await page.locator('.frame').first().waitFor();
    expect(await elements()).toBeLessThan(200);

    // The place under the pointer stays there.
    const timeUnder = (x) =>
      page.getByRole('slider', { name: 'Seek after' }).evaluate((slider, at) => {
        const { left, width } = slider.getBoundingClientRect();
        return { time: ((at - left) / width) * slider.max, width };
      }, x);
    const { x, y, width } = await timeline.boundingBox();
    const [pointer, fitted] = [Math.round(x + width / 2), await timeUnder(Math.round(x + width / 2))];
    await page.mouse.move(pointer, y + 50);
    await page.keyboard.down('Control');
    await page.mouse.wheel(0, -120);
    await page.keyboard.up('Control');
    await soon(async () => (await timeUnder(pointer)).width).toBeGreaterThan(fitted.width * 1.2);
    expect(Math.abs((await timeUnder(pointer)).time - fitted.time)).toBeLessThan(10);

    for (let presses = 0; presses < 6; presses++) await page.keyboard.press('+');
    await page.keyboard.press('End');
    await soon(ticks).toContain('1:00:00');
    await soon(() => timesAsked().at(-1)).toBeGreaterThan(4500);
    await soon(() => itemsOf(page, 'after').count()).toBeGreaterThan(5);
    expect(await elements()).toBeLessThan(300);
    expect(timesAsked().length).toBeLessThan(60);

    await page.keyboard.press('Shift+D');
    await page.keyboard.press('Shift+D');
    await timeline.getByText('1,999 of 2,000').waitFor();
    await page.getByRole('button', { name: 'removed 1:16:39.00–1:16:39.50' }).click();
    await timeline.getByText('2,000 of 2,000').waitFor();
    await page.keyboard.press('Home');
    await page.keyboard.press('d');
    await click('Next difference');
    await soon(positionOn(page)).toBe('0:03.00');

    await page.keyboard.press('0');
    await soon(async () => (await timeUnder(pointer)).width).toBeCloseTo(fitted.width, 0);
    await timeline.evaluate((root) => {
      window.changed = new Set();
      const note = (changes) => changes.map(({ target }) => window.changed.add(target.classList[0] ?? target.type));
      new MutationObserver(note).observe(root, { subtree: true, attributes: true });
    });
    await page.keyboard.press('Shift+ArrowRight');
    await soon(() => page.evaluate(() => [...window.changed].sort())).toEqual(['playhead', 'range']);
  },
);
