import { afterAll, expect, test } from 'vitest';
import { markedSound, markedStill, markedVideo } from '../../../fixtures/index.mjs';
import { launchBrowser } from '../../../scripts/browser.mjs';
import { projectOf } from '../../sdk/test/support/projects.js';
import { soon, visitIn } from './visiting.js';

const [browser, clip] = await Promise.all([launchBrowser(), markedVideo({ seconds: 3 })]);
afterAll(() => browser.close());

const SLOW = { tags: ['slow'] };
const cutOf = (first, end) => ({ ranges: [{ start: `${first}f`, end: `${end}f` }] });
const framesOf = ({ start, end }) => [start, end].map((time) => Math.round(time * 30));

async function visit(source) {
  const made = await projectOf(source);
  const visited = await visitIn(browser, made.path);
  const { page } = visited;
  const panel = page.getByRole('region', { name: 'Notes' });
  const openNotes = () => made.project.notes('main', { status: 'open' });
  return {
    ...made,
    ...visited,
    panel,
    box: panel.getByRole('textbox', { name: 'Note' }),
    items: panel.getByRole('listitem'),
    /** What the agent reads, once there is something. */
    async received() {
      await soon(openNotes).toHaveLength(1);
      return (await openNotes())[0];
    },
  };
}

const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

test('a note goes to the agent, is answered, reopened, answered again and accepted', SLOW, async () => {
  const { project, main, page, box, items, click, frames, press, received } = await visit(clip);
  await soon(frames).toEqual([0]);
  await press('Shift+ArrowRight', 'Shift+ArrowRight', 'n');
  await soon(() => hasFocus(box)).toBe(true);
  await page.keyboard.type('Lose <b>this</b> ');
  // The agent edits while the person types, so that frame 60 comes to play at 50.
  const meanwhile = await main.cut(cutOf(0, 10));
  await page.locator(`#step-${meanwhile.id}`).waitFor({ state: 'attached' });
  await page.keyboard.type('jolt');
  await press('Enter');
  const note = await received();
  expect(note).toMatchObject({ text: 'Lose <b>this</b> jolt', actor: 'person:ana' });
  expect(framesOf(note)).toEqual([50, 50]);
  await soon(() => box.inputValue()).toBe('');
  await items.getByText('Lose <b>this</b> jolt').waitFor();
  expect(await frames()).toEqual([60]);

  await main.cut(cutOf(20, 25));
  await project.resolveNote(note.id, {}, { why: 'Tightened what leads up to it' });
  await items.getByText('Tightened what leads up to it').waitFor();
  // The player still shows the record before the answer.
  await page.getByRole('toolbar', { name: 'notes track' }).getByTitle('jolt (answered)').waitFor();
  await press('Escape', 'Home');
  await soon(frames).toEqual([0]);
  await click('Before and after');
  await soon(frames).toEqual([60, 60]);

  await click('Reopen');
  await page.keyboard.type('It is still there');
  await press('Enter');
  expect((await received()).replies).toMatchObject([{ text: 'It is still there' }]);
  await main.cut(cutOf(40, 55));
  await project.resolveNote(note.id, {}, { why: 'Cut the jolt itself' });
  await items.getByText('Cut the jolt itself').waitFor();
  await click('Before and after');
  await soon(frames).toEqual([60, 70]);
  await page.getByText('Not in this version').waitFor();
  await items.getByText('Its material is cut').waitFor();

  await click('Accept');
  await items.getByText('Accepted').waitFor();
  expect(await project.notes('main')).toMatchObject([{ status: 'accepted', cut: true }]);
});

test('a range is noted, reopened and accepted by keyboard alone at 380 px', SLOW, async () => {
  const { project, main, page, panel, items, frames, press, received } = await visit(clip);
  await page.setViewportSize({ width: 380, height: 760 });
  const use = async (name) => {
    const button = panel.getByRole('button', { name, exact: true });
    await button.waitFor();
    for (let tabs = 0; tabs < 8 && !(await hasFocus(button)); tabs++) await press('Tab');
    expect(await hasFocus(button)).toBe(true);
    const { x, y, width, height } = await button.boundingBox();
    expect([x >= 0, y >= 0, x + width <= 380, y + height <= 760]).toEqual([true, true, true, true]);
    await press('Enter');
  };
  await soon(frames).toEqual([0]);
  await press('Shift+ArrowRight', 'i', 'Shift+ArrowRight', 'ArrowLeft', 'o', 'n');
  await page.keyboard.type('Too slow');
  await press('Enter');
  const note = await received();
  expect(framesOf(note)).toEqual([30, 60]);

  await project.resolveNote(note.id, {}, { why: 'It has to be' });
  await items.getByText('Answered without an edit').waitFor();
  await page.getByRole('tab', { name: 'Notes, 1 waiting' }).waitFor();
  await use('Reopen');
  await press('Enter');
  await received();
  await soon(() => hasFocus(items)).toBe(true);
  await main.cut(cutOf(30, 40));
  await project.resolveNote(note.id);
  await use('Before and after');
  await soon(frames).toEqual([40, 40]);
  await use('Accept');
  await items.getByText('Accepted').waitFor();
  expect(await hasFocus(items)).toBe(true);
});

test('a note that is refused keeps its text, on a still as on sound', SLOW, async () => {
  for (const [source, start] of [
    [await markedStill(), null],
    [await markedSound(), 0],
  ]) {
    const { page, panel, box, press, received } = await visit(source);
    await page.getByRole('figure').waitFor();
    await press('n');
    const tooLong = 'la '.repeat(4000);
    await box.fill(tooLong);
    await press('Enter');
    await panel.getByRole('alert').waitFor();
    expect(await box.inputValue()).toBe(tooLong);
    await box.fill('Brighter');
    await press('Enter');
    expect(await received()).toMatchObject({ text: 'Brighter', start });
  }
});
