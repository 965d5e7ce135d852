import { afterAll, expect, test } from 'vitest';
import { markedVideo } from '../../../fixtures/index.mjs';
import { launchBrowser } from '../../../scripts/browser.mjs';
import { projectOf } from '../../sdk/test/support/projects.js';
import { soon, visitIn } from './visiting.js';

const [browser, clip] = await Promise.all([launchBrowser(), markedVideo({ seconds: 3 })]);
afterAll(() => browser.close());

/** A word for each frame, named after it, and another speaker every third. */
const words = Array.from({ length: 90 }, (_, frame) => ({
  text: `w${frame}`,
  start: frame / 30,
  end: (frame + 1) / 30,
  speaker: `Speaker ${Math.floor(frame / 3)}`,
}));

test('the transcript strikes cut words, seeks, follows and marks a range', { tags: ['slow'] }, async () => {
  const { path, project, main, imported } = await projectOf(clip);
  const { page, click, frames } = await visitIn(browser, path);
  const panel = page.getByRole('region', { name: 'Transcript' });
  const text = panel.getByRole('group', { name: 'Words' });
  const word = (frame) => text.getByText(`w${frame}`, { exact: true });
  const spoken = () => text.locator('[aria-current]').allTextContents();
  const scrolled = () => text.evaluate(({ scrollTop }) => scrollTop);
  await panel.getByText('No transcript').waitFor();

  await main.transcript({ words });
  await main.volume({ mute: true, start: '7f', end: '8f' });
  await main.cut({ ranges: [{ start: '1f', end: '3f' }] });
  await soon(() => text.locator('del').allTextContents()).toEqual(['w1', 'w2']);
  expect(await text.textContent()).toContain('w6 w8');
  expect(await text.locator('[data-word]').count()).toBeLessThan(60);

  await word(5).click();
  await soon(frames).toEqual([5]);
  expect(await spoken()).toEqual(['w5']);
  await word(1).click();
  await soon(frames).toEqual([3]);
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
  await soon(frames).toEqual([8]);

  const seekBy = (key) => page.getByRole('button', { name: 'Next frame' }).press(key);
  await seekBy('End');
  await soon(spoken).toEqual(['w89']);
  expect(await scrolled()).toBeGreaterThan(500);
  await text.evaluate((box) => box.scrollTo(0, 0));
  await panel.getByRole('button', { name: 'Back to the playhead' }).waitFor();
  await seekBy('ArrowLeft');
  await soon(spoken).toEqual(['w88']);
  expect(await scrolled()).toBe(0);

  await word(6).click();
  await page.keyboard.press('Shift+ArrowRight');
  await soon(() => text.locator('.marked').allTextContents()).toEqual(['w6', 'w8']);
  const [from, to] = [await word(3).boundingBox(), await word(4).boundingBox()];
  await page.mouse.move(from.x + 1, from.y + 5);
  await page.mouse.down();
  await page.mouse.move(to.x + to.width - 1, to.y + 5, { steps: 3 });
  await page.mouse.up();
  await click('Write a note');
  await page.keyboard.type('Lose these');
  await page.keyboard.press('Enter');
  const marked = async () =>
    (await project.notes('main')).map(({ start, end }) => [start * 30, end * 30].map(Math.round));
  await soon(marked).toEqual([[1, 3]]);

  const [source] = imported.effect.reads;
  await project.approve((await project.purge(source)).id);
  await project.purge(source);
  await panel.getByText('No transcript').waitFor();
});
