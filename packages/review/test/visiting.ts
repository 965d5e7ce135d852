import { expect, onTestFinished } from 'vitest';
import { STRIPES } from '../../../fixtures/marked.mjs';
import { served } from './reviewing.js';

export const TIMEOUT_MS = 60_000;
export const soon = (look) => expect.poll(look, { timeout: TIMEOUT_MS });

/** Runs in the page: the source frame that each player shows, read from its stripes. */
function framesIn(videos, stripes) {
  return videos.map((video) => {
    if (video.readyState < 2) return null;
    const { videoWidth: width, videoHeight: height } = video;
    const context = new OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(video, 0, 0);
    const isLit = (bit) => context.getImageData(((bit + 0.5) * width) / stripes, height / 16, 1, 1).data[1] > 127;
    return Array.from({ length: stripes }, (_, bit) => isLit(bit) << bit).reduce((sum, bit) => sum + bit);
  });
}

/** Runs in the page, since Firefox does not show the body of a request to Playwright. */
function reportCalls() {
  const { fetch } = window;
  window.fetch = (url, options) => {
    if (options?.method === 'POST') window.onCall(options.body);
    return fetch(url, options);
  };
}

/** Opens the page. The test fails if it logs an error or asks another address for anything. */
export async function visitIn(browser, path) {
  const [{ url }, page] = await Promise.all([served(path), browser.newPage()]);
  const [problems, calls] = [[], []];
  page.setDefaultTimeout(TIMEOUT_MS);
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (request) => {
    if (!request.url().startsWith(url)) problems.push(request.url());
  });
  await page.exposeFunction('onCall', (body) => calls.push(JSON.parse(body)));
  await page.addInitScript(reportCalls);
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  const dialog = page.getByRole('dialog');
  return {
    page,
    calls,
    dialog,
    rows: page.getByRole('listbox').getByRole('option'),
    click: (name, within = page) => within.getByRole('button', { name, exact: true }).click(),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    stopped: () => page.getByRole('button', { name: 'Play', exact: true }).waitFor(),
    pick: ({ id }) => page.locator(`#step-${id}`).click(),
    frames: () => page.locator('video:not([hidden])').evaluateAll(framesIn, STRIPES),
  };
}
