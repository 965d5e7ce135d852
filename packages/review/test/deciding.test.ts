import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import { openProject } from 'cutlog';
import { afterAll, afterEach, expect, test } from 'vitest';
import { markedVideo, tempPath } from '../../../fixtures/index.mjs';
import { launchBrowser } from '../../../scripts/browser.mjs';
import { opened } from '../../sdk/test/support/projects.js';
import { served } from './reviewing.js';
import { soon, visitIn } from './visiting.js';

/** Answers by the first part of the path. One to `/slow` is answered when the test says so. */
const receiver = createServer(async (request, response) => {
  await once(request.resume(), 'end');
  // A kept connection that times out as it is used again would leave an upload's outcome unknown.
  response.shouldKeepAlive = false;
  if (request.url.startsWith('/slow')) await once(receiver, 'release');
  if (request.url.startsWith('/lost')) return response.destroy();
  if (request.url.startsWith('/refused')) return response.writeHead(403).end();
  response.writeHead(201, { location: '/made/7', 'content-type': 'application/json' }).end('{"id":"video-7"}');
});
await once(receiver.listen(0, '127.0.0.1'), 'listening');
const at = (name) => `http://127.0.0.1:${receiver.address().port}/${name}`;

const path = tempPath('deciding.cutlog');
const [browser, clip] = await Promise.all([launchBrowser(), markedVideo({ seconds: 1 })]);
const [agent, person] = [await openProject(path, { actor: 'agent' }), await openProject(path, { actor: 'person:bo' })];
const main = agent.branch('main');
const imported = await main.import(clip);
afterAll(() => Promise.all([browser.close(), agent.close(), person.close(), receiver.close()]));
afterEach(async () => {
  for (const { id, status } of await agent.actions()) if (status === 'pending') await person.deny(id);
});

const ask = async (name, options) => (await agent.upload('main', at(name), options)).effect.action;
const statusOf = async (id) => (await agent.actions()).find((action) => action.id === id).status;

async function visit() {
  const visiting = await visitIn(browser, path);
  const { page } = visiting;
  // Tall enough for three cards, which are pressed by their places.
  await page.setViewportSize({ width: 1280, height: 2200 });
  await soon(() => page.locator('body').evaluate((body) => body.clientHeight)).toBe(2200);
  // Its render is done, which the uploads would otherwise share the cores with.
  await page.locator('video').waitFor();
  const card = (name) => page.locator('.card:visible').filter({ hasText: at(name) });
  const shows = (name, text) => soon(() => card(name).innerText()).toMatch(text);
  const placeOf = async (name, within = page) => {
    const button = within.getByRole('button', { name, exact: true });
    // The log may show a write before its answer has come, until which the buttons are disabled.
    await soon(() => button.isEnabled()).toBe(true);
    const { x, y, width, height } = await button.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const boxes = (selector) =>
    page.locator(selector).evaluateAll((all) => all.map((one) => JSON.stringify(one.getBoundingClientRect())));
  const buttonAt = (place) =>
    page.evaluate(([x, y]) => document.elementFromPoint(x, y).closest('button')?.textContent, place);
  return { ...visiting, card, shows, placeOf, boxes, buttonAt };
}

test('a card keeps its place and size while it is sent, fails or is decided elsewhere, and says what came of it', async () => {
  const { page, click, card, shows, placeOf, boxes, buttonAt } = await visit();
  const around = () => boxes('.top button, .inspector button, .viewer');
  const empty = await around();
  const post = { method: 'POST', headers: { 'x-file-name': 'final', authorization: 'Bearer hush-hush-hush' } };
  const slow = 'slow.mp4?folder=private&token=hush-hush-hush';
  const [, , third] = [await ask(slow, post), await ask('refused.mp4'), await ask('third.mp4')];
  await shows('third.mp4', 'Waiting for you');
  await shows('slow.mp4', /folder=private.*x-file-name: final.*Method\s+POST/s);
  expect(await page.content()).not.toContain('hush');
  expect(await around()).toEqual(empty);
  const before = await boxes('.card');
  const [second, last] = [await placeOf('Approve', card('refused.mp4')), await placeOf('Approve', card('third.mp4'))];

  await click('Approve', card('slow.mp4'));
  await shows('slow.mp4', 'Approved, not yet run');
  const sending = ask(slow, post);
  await shows('slow.mp4', 'Sending');
  expect(await boxes('.card')).toEqual(before);
  await soon(() => receiver.emit('release')).toBe(true);
  await sending;
  await shows('slow.mp4', /Sent: upload.*video-7.*\/made\/7.*HTTP 201/s);

  await page.mouse.click(...second);
  await shows('refused.mp4', 'Approved');
  await expect(ask('refused.mp4')).rejects.toThrow();
  await shows('refused.mp4', /Failed: upload.*answered 403/s);
  expect(await statusOf(third)).toBe('pending');

  await person.deny(third);
  await ask('fourth.mp4');
  await shows('fourth.mp4', 'Waiting for you');
  await shows('third.mp4', 'Denied by person:bo');
  expect((await boxes('.card')).slice(0, 3)).toEqual(before);
  expect(await buttonAt(last)).toBeUndefined();

  await click('Clear finished');
  await soon(() => page.locator('.card:visible').count()).toBe(1);
});

test('a second click, quick or slow, lands on no other decision', { tags: ['slow'] }, async () => {
  const ids = [await ask('one.mp4'), await ask('two.mp4'), await ask('lost.mp4')];
  const { page, calls, card, shows, placeOf, buttonAt } = await visit();
  const deny = await placeOf('Deny', card('one.mp4'));
  await page.mouse.dblclick(...deny);
  await shows('one.mp4', 'Denied');
  await page.mouse.click(...deny);

  const places = [await placeOf('Approve', card('lost.mp4')), await placeOf('Deny', card('lost.mp4'))];
  await page.mouse.click(...places[0]);
  await shows('lost.mp4', 'Approved');
  await expect(ask('lost.mp4')).rejects.toThrow();
  await shows('lost.mp4', /Outcome unknown.*It happened/s);
  expect(await Promise.all(places.map(buttonAt))).toEqual([undefined, undefined]);
  await page.mouse.dblclick(...(await placeOf('It failed')));
  await shows('lost.mp4', 'Failed');

  const halt = await placeOf('Halt');
  await page.mouse.dblclick(...halt);
  await page.getByText('halted by person:ana').waitFor();
  await page.mouse.click(...halt);
  await page.mouse.dblclick(...(await placeOf('Resume')));
  await page.getByText('Live', { exact: true }).waitFor();

  const decisions = calls.map(({ call }) => call).filter((call) => /approve|deny|settle|halt|resume/.test(call));
  expect(decisions).toEqual(['deny', 'approve', 'settle', 'halt', 'resume']);
  expect(await Promise.all(ids.map(statusOf))).toEqual(['denied', 'pending', 'failed']);
});

/** Runs in the page: polls wait until `resumePolls()`. */
function holdPolls() {
  const { fetch } = window;
  const resumed = new Promise((resolve) => {
    window.resumePolls = resolve;
  });
  window.fetch = async (url, options) => {
    if (JSON.parse(options.body).call === 'overview') await resumed;
    return fetch(url, options);
  };
}

test('a decision is not offered again before the page has heard of it', { tags: ['slow'] }, async () => {
  const id = await ask('late.mp4');
  const { page, card, shows, placeOf } = await visit();
  const deny = await placeOf('Deny', card('late.mp4'));
  await page.evaluate(holdPolls);
  await page.waitForTimeout(1000);
  await page.mouse.click(...deny);
  await soon(() => statusOf(id)).toBe('denied');
  await page.waitForTimeout(500);
  expect(
    await card('late.mp4')
      .locator('button:enabled', { hasText: /Deny|Approve/ })
      .count(),
  ).toBe(0);
  await page.evaluate(() => window.resumePolls());
  await shows('late.mp4', 'Denied');
});

test('a row of the history stays under the pointer when a record arrives', { tags: ['slow'] }, async () => {
  await main.trim({ start: 0, end: 0.9 });
  const { page, rows } = await visit();
  const top = page.locator(`#${await rows.first().getAttribute('id')}`);
  await top.hover();
  const before = await top.boundingBox();
  await page.locator(`#step-${await ask('new.mp4')}`).waitFor();
  expect(await top.boundingBox()).toEqual(before);
  await page.mouse.move(600, 10);
  await soon(async () => (await top.boundingBox()).y).toBeGreaterThan(before.y);
});

test('Watch plays what will be sent: sound for an MP3, text for subtitles, the picture for an MP4', {
  tags: ['slow'],
}, async () => {
  await main.captions({ burn: false, cues: [{ text: 'Good morning', start: 0.2, end: 0.8 }] });
  for (const name of ['talk.mp3', 'talk.srt', 'talk.mp4']) await ask(name);
  const { page, click, card } = await visit();
  const watch = (name) => click('Watch the content of this upload', card(name));
  const played = (tag) => soon(() => page.locator(tag).evaluate((player) => player.played.length)).toBeGreaterThan(0);
  await watch('talk.mp3');
  await played('audio');
  expect(await page.locator('video').count()).toBe(0);
  await watch('talk.srt');
  await soon(() => page.getByRole('region', { name: 'Subtitles' }).innerText()).toMatch(/00:00:00,200.*Good morning/s);
  await watch('talk.mp4');
  await played('video');
});

test("Revert says that an upload was sent, and from a label's row moves the label's branch", {
  tags: ['slow'],
}, async () => {
  await main.flip({ direction: 'vertical' });
  await person.approve(await ask('gone.mp4'));
  await ask('gone.mp4');
  await agent.fork('another', { from: imported.id });
  await agent.fork('wide', { from: 'main' });
  const labels = { main: await agent.label('start', imported.id), wide: await agent.label('kept', 'wide') };
  const { page, dialog, click, pick } = await visit();
  for (const branch of ['wide', 'main']) {
    await page.keyboard.press('Escape');
    await pick(labels[branch]);
    await click('Revert');
    expect(await dialog.getByLabel('Branch').inputValue()).toBe(branch);
  }
  await soon(() => dialog.innerText()).toMatch(/Not undone.*Sent: upload to \S*\s?\S*gone.mp4/s);
  expect(await dialog.innerText()).not.toContain('waits for');
});

test('a purge warns, once and before it is approved, of text that it cannot remove', { tags: ['slow'] }, async () => {
  const old = tempPath('old.cutlog');
  cpSync(new URL('../../../fixtures/released/format-1', import.meta.url), old, { recursive: true });
  const project = await opened(old);
  const [{ effect }] = await project.log({ ref: 'main', type: 'import' });
  const [warning] = (await project.purge(effect.reads[0])).effect.warnings;
  const { page } = await visitIn(browser, old);
  const text = await page.locator('.card', { hasText: 'Waiting for you: purge' }).innerText();
  expect(text).toContain(`Warning: ${warning}`);
  expect(text.split(warning)).toHaveLength(2);
});

test('the page may not evaluate text', async () => {
  const page = await browser.newPage();
  await page.goto((await served(path)).url);
  // A timer runs outside the driver's own call, which the policy does not bind.
  const outcome = () =>
    new Promise((resolve) =>
      setTimeout(() =>
        resolve(
          Promise.resolve('return 1')
            .then(Function)
            .then(
              () => 'allowed',
              ({ name }) => name,
            ),
        ),
      ),
    );
  expect(await page.evaluate(outcome)).toBe('EvalError');
});
