import { writeFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { markedSound, markedStill, markedVideo, tempPath } from '../../../fixtures/index.mjs';
import { launchBrowser } from '../../../scripts/browser.mjs';
import { opened, projectOf } from '../../sdk/test/support/projects.js';
import { served } from './reviewing.js';
import { soon, visitIn } from './visiting.js';

const [browser, clip, photo] = await Promise.all([launchBrowser(), markedVideo({ seconds: 3 }), markedStill()]);
afterAll(() => browser.close());

const visit = (path) => visitIn(browser, path);

/** Runs in the page: whether, before they stop, A has jumped the second that B has cut, and B alone is heard. */
async function comeIntoStep() {
  const [a, b] = document.querySelectorAll('video');
  while (!b.paused) {
    if (a.muted && !b.muted && b.currentTime > 0.4 && Math.abs(a.currentTime - b.currentTime - 1) < 0.25) return true;
    await new Promise(requestAnimationFrame);
  }
  return false;
}

test('plays, seeks and compares on the same material', async () => {
  const { path, main, imported } = await projectOf(clip);
  await main.cut({ ranges: [{ start: '10f', end: '40f' }] });
  const { page, click, pick, frames, stopped } = await visit(path);
  await soon(frames).toEqual([0]);
  await page.keyboard.press('Space');
  await soon(frames).toEqual([89]);
  await stopped();
  await page.keyboard.press('j');
  await soon(frames).toEqual([0]);
  await stopped();
  await page.getByRole('slider', { name: 'Seek after' }).fill('0.5');
  await soon(frames).toEqual([45]);
  await page.keyboard.press('ArrowLeft');
  await soon(frames).toEqual([44]);

  await click('Compare');
  await pick(imported);
  await soon(frames).toEqual([44, 44]);
  await page.getByRole('button', { name: /^removed/ }).click();
  await page.getByText('Not in this version').waitFor();
  await soon(frames).toEqual([10, 40]);

  await page.getByRole('slider', { name: 'Seek B' }).fill('0');
  await soon(frames).toEqual([0, 0]);
  // A busy machine may not bring the two into step before the end, so it plays again until they have been.
  await soon(async () => {
    await page.keyboard.press('l');
    return page.evaluate(comeIntoStep);
  }).toBe(true);
  await page.keyboard.press('k');
  await soon(async () => (await frames()).reduce((a, b) => a >= 40 && a === b)).toBe(true);
});

test('shows each write first, and refuses one if the branch has moved since', async () => {
  const { path, project, main } = await projectOf(photo, { actor: 'agent' });
  const flipped = await main.flip({ direction: 'vertical' });
  await main.rotate({ degrees: 90 });
  const { page, dialog, click, pick } = await visit(path);
  const effect = () => dialog.getByRole('region', { name: 'Effect' }).textContent();
  const confirm = (name) => click(name, dialog).then(() => dialog.waitFor({ state: 'detached' }));

  await pick(flipped);
  await click('Revert');
  await soon(effect).toMatch(/Afterwards64×48Set asiderotate/);
  expect(await project.log()).toHaveLength(3);
  const missed = await main.resize({ width: 24 });
  await click('Revert', dialog);
  await soon(effect).toContain('The branch has moved');
  await page.locator(`#step-${missed.id}`).waitFor();
  await click('Look again');
  await soon(effect).toMatch(/rotate.*resize/);
  await dialog.getByLabel('Reason').fill('upright, please');
  await confirm('Revert');
  const reverted = {
    type: 'revert',
    actor: 'person:ana',
    why: { reason: 'upright, please' },
    effect: { to: flipped.id },
  };
  expect((await project.log()).at(-1)).toMatchObject(reverted);

  for (const name of ['Fork', 'Label']) {
    await pick(flipped);
    await click(name);
    await dialog.getByLabel('name').fill(`my-${name}`);
    await soon(effect).toContain(flipped.id);
    await confirm(name);
    expect((await project.show(`my-${name}`)).id).toBe(flipped.id);
  }
  await pick(flipped);
  await click('Drop');
  await soon(effect).toContain('dropped flip');
  await confirm('Drop');
  expect((await main.head()).type).toBe('import');

  await click('Compare');
  await page.getByRole('slider', { name: 'Wipe position' }).fill('20');
  await soon(() => page.locator('.b .screen').evaluate((top) => getComputedStyle(top).clipPath)).toContain('20%');
});

test('follows an agent from an empty project through a halt, a denial and an approved purge', async () => {
  const path = tempPath('live.cutlog');
  const project = await opened(path, { actor: 'agent' });
  const { page, rows, click } = await visit(path);
  await page.getByText('No edits yet').waitFor();
  const markup = '<img src=x onerror=alert(1)> <b>as text</b>';
  const imported = await project.branch('main').import(photo, { why: markup });
  await soon(() => rows.allTextContents()).toEqual([expect.stringContaining(markup)]);
  await page.getByAltText(imported.id).waitFor();

  const graded = await project.branch('main').grade({ contrast: 1.2 });
  await page.getByAltText(graded.id).waitFor();
  await click('Halt');
  await page.getByText('halted by person:ana').waitFor();
  await page.keyboard.press('ArrowDown');
  await page.getByAltText(imported.id).waitFor();
  await click('Resume');

  const { url } = await served(path);
  const pending = page.getByRole('region', { name: 'Pending actions' });
  await project.upload('main', new URL('/out.png', url).href);
  await soon(() => pending.textContent()).toMatch(/upload irreversible.*Target.*http.*out.png.*Contentpng.*SHA-256/);
  await click('Deny');
  await pending.getByText('Denied: upload').waitFor();
  const purging = project.purge(imported.effect.reads[0], { wait: true });
  await click('Watch the content of this purge');
  await page.getByAltText(imported.id).waitFor();
  await click('Approve');
  await purging;
  expect((await project.actions()).map(({ status }) => status)).toEqual(['denied', 'done']);
  expect(await project.log({ type: 'approve' })).toMatchObject([{ effect: { by: 'person:ana' } }]);
  await page.getByText('This source has been purged').waitFor();
});

test('says that an export replaces a file, and keeps a denied one to be approved after all', async () => {
  const { path, project, beside } = await projectOf(photo);
  await (await opened(path)).setPolicy({ rules: [{ type: 'export', decision: 'ask' }] });
  writeFileSync(beside('out.png'), 'earlier'.repeat(100));
  await project.export('main', beside('out.png'), { overwrite: true });
  const { page, click } = await visit(path);
  await page.getByText('The file that is there (0.7 kB)').waitFor();
  await click('Deny');
  await page.getByText('Denied: export').waitFor();
  await page.reload();
  await page.getByText('Denied actions (1)').click();
  await click('Approve after all');
  await page.getByText('Approved, not yet run').waitFor();
});

test('plays sound under its waveform', async () => {
  const { page, click } = await visit((await projectOf(await markedSound({ seconds: 1 }))).path);
  await page.getByRole('img', { name: 'Waveform' }).waitFor();
  await click('Play');
  await soon(() => page.locator('audio').evaluate((audio) => audio.currentTime)).toBeGreaterThan(0.1);
});

test('of 5,000 records, draws only the rows and thumbnails in view', async () => {
  const { path, project, main, imported } = await projectOf(photo);
  const batch = Array.from({ length: 49 }, (_, index) => ({ type: 'transcode', quality: 1 + index }));
  for (let round = 0; round < 100; round++) {
    await main.apply(batch);
    await main.revertTo(imported.id);
  }
  const { page, rows, calls } = await visit(path);
  const asked = () => calls.filter(({ call }) => call === 'thumbnail').map(({ params }) => params.ref);
  const ids = (await project.log()).map(({ id }) => id);
  const drawn = (id) => page.locator(`#step-${id} img`).waitFor();
  const inView = () =>
    page.getByRole('listbox').evaluate((list) => {
      const { top, bottom } = list.getBoundingClientRect();
      const touches = (box) => box.bottom >= top && box.top <= bottom;
      const all = [...list.querySelectorAll('[id^=step-]')];
      return all.filter((row) => touches(row.getBoundingClientRect())).map(({ id }) => id.slice('step-'.length));
    });

  await drawn(ids.at(-8));
  const newest = await inView();
  expect(newest.length).toBeLessThan(await rows.count());
  // The revert in view shows the import's picture.
  expect([...newest, imported.id]).toEqual(expect.arrayContaining(asked()));
  await page.getByRole('listbox').evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await drawn(imported.id);
  expect([...newest, ...(await inView())]).toEqual(expect.arrayContaining(asked()));
  expect(await rows.count()).toBeLessThan(30);

  // What is being read stays where it is when a step comes in above.
  const placeOf = () => page.locator(`#step-${imported.id}`).boundingBox();
  const before = await placeOf();
  await main.flip({ direction: 'vertical' });
  await page.getByText('5,002 records').waitFor();
  await soon(placeOf).toEqual(before);
});
