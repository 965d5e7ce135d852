import { basename } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { markedStill, markedVideo } from '../../../fixtures/index.mjs';
import { launchBrowser } from '../../../scripts/browser.mjs';
import { projectOf } from '../../sdk/test/support/projects.js';
import { faintTexts, setTheme, writeEveryColour } from './contrast.js';
import { soon, visitIn } from './visiting.js';

const SLOW = { tags: ['slow'] };
const [browser, photo] = await Promise.all([launchBrowser(), markedStill()]);
afterAll(() => browser.close());

async function visit(path) {
  const visiting = await visitIn(browser, path);
  const { page, dialog } = visiting;
  return {
    ...visiting,
    says: (text) => soon(() => dialog.innerText()).toMatch(text),
    closed: () => dialog.waitFor({ state: 'detached' }),
    enterOn: (name, within = page) => within.getByRole('button', { name, exact: true }).press('Enter'),
    focusIsIn: (selector) =>
      soon(() => page.evaluate((all) => document.activeElement.matches(all), selector)).toBe(true),
  };
}

test('a merge shows its conflicts and effect, and is refused if either branch moves', SLOW, async () => {
  const { path, project, main } = await projectOf(await markedVideo({ seconds: 1 }), { actor: 'agent' });
  const graded = await main.grade({ contrast: 1.1 });
  await project.fork('warm');
  const warm = project.branch('warm');
  await main.amend(graded.id, { contrast: 1.2 });
  await warm.amend(graded.id, { contrast: 1.5 });
  const { page, dialog, click, enterOn, says, closed, focusIsIn } = await visit(path);
  await click('Merge');
  for (const meanwhile of [() => warm.flip({ direction: 'vertical' }), () => main.trim({ start: 0, end: 0.5 })]) {
    await says(
      /1 conflict.*both change the same edit.*main changes grade.*1\.2.*warm changes grade.*1\.5.*Choose whose/is,
    );
    expect(await dialog.getByRole('button', { name: 'Merge' }).isDisabled()).toBe(true);
    await dialog.getByLabel('Keep what warm did').check();
    await says(/merged \d changes? from warm/);
    const { id } = await meanwhile();
    await click('Merge', dialog);
    await says('The branch has moved, so nothing was written');
    expect((await project.log()).at(-1).id).toBe(id);
    await page.locator(`#step-${id}`).waitFor();
    await enterOn('Look again');
    await focusIsIn('dialog');
  }
  await dialog.getByLabel('Keep what warm did').check();
  await says('merged 2 changes from warm');
  expect(await dialog.innerText()).not.toMatch(/\b(ours?|theirs?|prefer)\b/);
  await click('Merge', dialog);
  await closed();
  expect((await project.log()).at(-1)).toMatchObject({
    type: 'merge',
    branch: 'main',
    actor: 'person:ana',
    params: { ref: 'warm', prefer: 'theirs' },
  });
});

test('Enter typed ahead adds a label but moves none, and the focus never falls to the body', SLOW, async () => {
  const { path, project, main, imported, beside } = await projectOf(photo, { actor: 'agent' });
  await project.label('taken', imported.id);
  await project.setPolicy({ rules: [{ type: 'export', decision: 'ask' }] });
  const flipped = await main.flip({ direction: 'vertical' });
  await project.approve((await project.export('main', beside('out.png'))).effect.action);
  await project.purge(imported.effect.reads[0]);
  const { page, calls, dialog, click, pick, enterOn, says, closed, focusIsIn } = await visit(path);
  const labelAhead = async (name) => {
    await pick(flipped);
    await click('Label');
    await page.keyboard.type(`${name}\n`);
  };
  const writes = () => calls.filter(({ call, options }) => call === 'label' && !options.dryRun);

  await labelAhead('fresh');
  await closed();
  expect((await project.show('fresh')).id).toBe(flipped.id);
  await labelAhead('taken');
  await says(/“taken” is taken.*Now\s+import.*Afterwards\s+flip/s);
  await dialog.getByLabel('Reason').fill('better');
  expect(writes()).toMatchObject([{ params: { name: 'fresh', move: false } }]);
  await click('Move label');
  await closed();
  expect((await project.show('taken')).id).toBe(flipped.id);

  await pick(flipped);
  await enterOn('Drop', page.locator('.inspector'));
  await says(/Can still run\s+Approved, not yet run: export to .*press Deny/s);
  await enterOn('Drop', dialog);
  await closed();
  await soon(() => page.locator('.inspector h2').innerText()).toMatch(/^drop/);
  await focusIsIn('.inspector');

  const purge = page.locator('.card', { hasText: 'purge' });
  expect(await purge.innerText()).toMatch(new RegExp(`Target\\s+${basename(photo)}`));
  await enterOn('Deny', purge);
  await focusIsIn('.card.denied');
  expect((await project.log()).at(-1).effect.summary).toBe(`person:ana denied the purge of ${basename(photo)}`);
  await enterOn('Halt');
  await page.getByRole('button', { name: 'Resume' }).waitFor();
  await focusIsIn('header');
  await click('Resume');
  await page.getByText('Live', { exact: true }).waitFor();
  await focusIsIn('header');
});

test('the player, thumbnails and Halt recover when the connection is back', SLOW, async () => {
  const { path, main, imported } = await projectOf(photo);
  await main.flip({ direction: 'vertical' });
  const { page, click, pick } = await visit(path);
  await page.locator(`#step-${imported.id} img`).waitFor();
  const cutOff = (calls) =>
    page.evaluate((pattern) => {
      window.realFetch ??= fetch;
      window.fetch = (url, init) =>
        pattern && init.body.match(pattern) ? Promise.reject(new TypeError('Lost')) : realFetch(url, init);
    }, calls);
  const complaints = page.getByText('The review server does not answer');

  // The record comes in, but not its picture.
  await cutOff('thumbnail');
  const rotated = await main.rotate({ degrees: 90 });
  await page.locator(`#step-${rotated.id}`).waitFor();
  await cutOff('.');
  await pick(imported);
  await click('Halt');
  await soon(() => complaints.count()).toBeGreaterThanOrEqual(3);
  await cutOff('');
  await page.getByText('If what you pressed has had no effect').waitFor();
  await page.getByAltText(imported.id).waitFor();
  await page.locator(`#step-${rotated.id} img`).waitFor();
  await soon(() => complaints.count()).toBe(0);
});

test('all text has a contrast of 4.5 in both themes', SLOW, async () => {
  const { path, project, main, imported } = await projectOf(await markedVideo({ seconds: 1 }));
  const words = ['One', 'um', 'two', 'three', 'four'].map((text, at) => ({
    text,
    start: at / 5,
    end: (at + 1) / 5,
    speaker: 'Bo',
  }));
  await main.transcript({ words });
  await main.text({ text: 'Title' });
  const notes = [];
  for (const at of [0, 0.3, 0.7]) notes.push(await main.note({ at, end: at + 0.1, text: 'Look here' }));
  const cut = await main.cut({ ranges: [{ start: 0.2, end: 0.4 }] }, { why: 'too long' });
  for (const { id } of notes.slice(1)) await project.resolveNote(id, {}, { why: 'Done' });
  await project.acceptNote(notes[2].id);
  for (const name of 'abcde') await project.fork(name, { from: cut.id });
  await project.label('start', imported.id);
  await project.purge(imported.effect.reads[0]);
  await project.halt();
  const { page, click, pick, says } = await visit(path);
  await page.setViewportSize({ width: 1280, height: 2000 });
  await pick(cut);
  await page.locator('video').waitFor();
  await page.getByRole('group', { name: 'Words' }).press('Shift+ArrowDown');
  await page.locator('.of-title .item').click();
  for (const drawn of ['.speech del', '.marked', '.was-cut', 'li.accepted', '.of-notes .resolved', '.origin li']) {
    await page.locator(drawn).first().waitFor();
  }
  await click('Revert');
  await says('Afterwards');
  await page.evaluate(writeEveryColour);
  const papers = new Set();
  for (const theme of ['light', 'dark']) {
    papers.add(await page.evaluate(setTheme, theme));
    expect(await page.evaluate(faintTexts), theme).toEqual([]);
  }
  expect(papers.size).toBe(2);
});
