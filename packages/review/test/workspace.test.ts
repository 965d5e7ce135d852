import { afterAll, describe, expect, test } from 'vitest';
import { markedVideo } from '../../../fixtures/index.mjs';
import { launchBrowser } from '../../../scripts/browser.mjs';
import { opened, projectOf } from '../../sdk/test/support/projects.js';
import { soon, visitIn } from './visiting.js';

const SIZES = ['1360x860', '1024x700', '960x600', '800x600', '740x360', '640x720', '420x760', '380x760', '380x560'];
const LONG = 'The opening drags, and the client asked twice for it to be tighter than this. '.repeat(6);

let launched: ReturnType<typeof launchBrowser> | undefined;
afterAll(async () => (await launched)?.close());

const PLAYER = 'main :is(.screen, .play, .inspector button, select)';

/** Runs in the page: those elements that are not wholly in the window, or have something over them. */
function unreachable(elements) {
  const isInReach = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const places = [top + 2, bottom - 2].map((y) => document.elementFromPoint((left + right) / 2, y));
    return left >= 0 && right <= innerWidth && places.every((found) => element.contains(found));
  };
  if (elements.length === 0) return ['nothing was found'];
  return elements.filter((element) => !isInReach(element)).map((element) => element.textContent || element.className);
}

async function visit() {
  launched ??= launchBrowser();
  const made = await projectOf(await markedVideo({ seconds: 3 }));
  const cut = await made.main.cut({ ranges: [{ start: '10f', end: '40f' }] }, { why: LONG });
  const visiting = await visitIn(await launched, made.path);
  const { page, frames } = visiting;
  await soon(frames).toEqual([0]);
  const button = (name) => page.getByRole('button', { name, exact: true });
  async function resize(size) {
    const [width, height] = size.split('x').map(Number);
    await page.setViewportSize({ width, height });
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  }
  const outOfReach = () => page.locator(PLAYER).evaluateAll(unreachable);
  const tab = (name) => page.getByRole('tab', { name });
  return { ...made, ...visiting, cut, button, resize, outOfReach, tab };
}

describe('the frame of the page', { tags: ['slow'] }, () => {
  test('keeps the picture and its controls in view at every size', async () => {
    const { page, imported, click, pick, frames, resize, outOfReach, tab } = await visit();
    for (const comparing of [false, true]) {
      for (const size of SIZES) {
        await resize(size);
        expect(await outOfReach(), size).toEqual([]);
        expect(await page.evaluate(() => document.querySelector('.screen').clientHeight), size).toBeGreaterThan(70);
      }
      if (!comparing) await click('Compare');
      await soon(frames).toEqual([0, 0]);
    }

    await resize('1360x860');
    expect(await page.locator('.timeline, .history, .notes, .transcript, .actions').evaluateAll(unreachable)).toEqual(
      [],
    );

    await resize('640x720');
    await tab('History').press('ArrowRight');
    await page.getByRole('button', { name: /^removed/ }).press('Enter');
    await soon(frames).toEqual([10, 40]);
    expect(await outOfReach()).toEqual([]);

    await resize('420x760');
    await page.keyboard.press('Escape');
    await tab('History').click();
    await pick(imported);
    await page.getByRole('heading', { name: /^import/ }).waitFor();
    await soon(frames).toHaveLength(1);
    await click('Details');
    await page.getByRole('region', { name: 'Details' }).getByText(imported.id).waitFor();
    expect(await outOfReach()).toEqual([]);
  });

  test('at 380 px, shows a waiting action, that there are more below, and why the project is halted', async () => {
    const { page, path, project, beside, button, resize, tab } = await visit();
    await resize('380x760');
    await (await opened(path)).setPolicy({ rules: [{ type: 'export', decision: 'ask' }] });
    for (const name of ['one.mp4', 'two.mp4']) await project.export('main', beside(name));
    await tab('Actions, 2 waiting').waitFor();
    expect(await button('Approve').first().evaluateAll(unreachable)).toEqual([]);
    // The cue is the only part of the list that belongs to no child of it.
    const isCued = (list) => {
      const { left, width, bottom } = list.getBoundingClientRect();
      return document.elementFromPoint(left + width / 2, bottom - 8) === list;
    };
    const cards = page.locator('.cards');
    expect(await cards.evaluate(isCued)).toBe(true);
    await cards.evaluate((list) => list.scrollTo(0, list.scrollHeight));
    expect(await cards.evaluate(isCued)).toBe(false);
    await tab('History').click();
    await soon(() => button('Approve').count()).toBe(0);

    await project.halt({ reason: 'The agent is cutting the wrong interview, and nobody knows why it began to' });
    const reason = page.locator('.halt-reason', { hasText: 'wrong interview' });
    const isWhole = (text) => text.scrollWidth <= text.clientWidth && text.scrollHeight <= text.clientHeight + 1;
    expect(await reason.evaluate(isWhole)).toBe(true);
    await page.route('**/call', (route) => route.fulfill({ body: '' }));
    await button('Resume').click();
    await page.getByText('Offline').waitFor();
    expect((await page.locator('.top').boundingBox()).height).toBeLessThan(80);
  });

  test('leaves a key to the control that needs it, and offers Drop only on an edit in force', async () => {
    const { page, path, project, main, imported, cut, beside, button, click, pick, frames } = await visit();
    await click('Compare');
    await soon(frames).toEqual([0, 0]);
    await page.getByLabel('Against').press('ArrowRight');
    await soon(frames).toEqual([1, 1]);
    expect(await page.getByLabel('Against').inputValue()).toBe(imported.id);
    await page.keyboard.press('Escape');
    await soon(frames).toEqual([1]);
    await soon(() => page.url()).not.toContain('against');

    const person = await opened(path);
    await person.setPolicy({ rules: [{ type: 'export', decision: 'ask' }] });
    await person.deny((await project.export('main', beside('out.mp4'))).effect.action);
    await page.reload();
    await soon(frames).toEqual([1]);
    await page.getByText('Denied actions').press('Space');
    await button('Approve after all').waitFor();
    const field = page.getByRole('textbox', { name: 'Note' });
    await field.pressSequentially('jkl c');
    await field.press('ArrowLeft');
    expect([await field.inputValue(), await frames()]).toEqual(['jkl c', [1]]);

    expect(await button('Drop').isEnabled()).toBe(true);
    await main.revertTo(imported.id);
    await pick(cut);
    await soon(() => button('Drop').isEnabled()).toBe(false);
  });

  test('keeps the record, the comparison and the position in the address', async () => {
    const { page, main, imported, cut, click, frames } = await visit();
    const [home, entries] = [page.url(), await page.evaluate(() => history.length)];
    await click('Compare');
    await soon(frames).toEqual([0, 0]);
    await page.getByRole('button', { name: /^removed/ }).click();
    await page.keyboard.press('ArrowRight');
    await soon(() => page.url()).toBe(`${home}#record=${cut.id}&against=${imported.id}&side=a&t=0.3667`);
    expect(await page.evaluate(() => history.length)).toBe(entries);
    await main.flip({ direction: 'horizontal' });
    await page.reload();
    await soon(frames).toEqual([11, 40]);

    await page.goto(`${home}#record=${imported.id}&against=nothing&t=2`);
    await soon(frames).toEqual([60]);
    await page.goto(`${home}#record=${cut.id}&t=1e9`);
    await soon(frames).toEqual([89]);
    await click('Follow');
    await soon(() => page.url()).toBe(home);
  });
});
