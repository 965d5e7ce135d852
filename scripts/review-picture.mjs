// `npm run build && node scripts/review-picture.mjs [PATH]`: edits a small project and photographs its review page.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openProject } from 'cutlog';
import { serveReview } from '#review';
import { Session } from '#sdk';
import { music, speech } from '../bench/media/sound.mjs';
import { ffmpeg, tempFolder } from '../fixtures/index.mjs';
import { launchChromium } from './chromium.mjs';
import { inRoot } from './commands.mjs';
import { DAWN, drawLandscape, NOON } from './landscape.mjs';

const SECONDS = 24;
const SAID = `We set out before dawn, um, while the valley was still asleep. From the first ridge you can see, uh, four more.
  Sorry, let me start again. By noon the mist has gone and the hills turn green. It is, um, a long walk, and worth every step.`;

const folder = tempFolder();
const path = join(folder, 'valley.cutlog');

/** A slow pan, with a voice. */
async function footage(name, look) {
  const [still, clip] = [await drawLandscape(join(folder, `${name}.png`), look), join(folder, `${name}.mp4`)];
  const pan = `format=yuv420p,loop=-1:1,setpts=N/25/TB,crop=960:540:x=(iw-ow)*t/${SECONDS}`;
  const inputs = ['-i', still, '-stream_loop', -1, '-i', await speech()];
  await ffmpeg([...inputs, '-vf', pan, '-t', SECONDS, '-preset', 'veryfast', '-g', 50, clip]);
  return clip;
}

function wordsOf(text) {
  const words = text.split(/\s+/);
  const each = SECONDS / words.length;
  return words.map((word, at) => ({ text: word, start: at * each, end: (at + 0.9) * each }));
}

async function edit(agent, editor) {
  const [valley, hills] = await Promise.all([footage('valley', DAWN), footage('hills', NOON)]);
  const [main, vertical] = [agent.branch('main'), agent.branch('vertical')];
  await main.import(valley);
  await main.transcript({ words: wordsOf(SAID) });
  await main.cutWords({ fillers: true, phrases: ['Sorry, let me start again'] }, { why: 'tighten the voice' });
  await agent.fork('vertical', { from: 'main' });
  await vertical.crop({ aspect: '9:16' }, { why: 'a version for phones' });
  await main.text(
    { text: 'Five ridges', start: 0.5, end: 5, gravity: 'bottom', size: '12%' },
    { why: 'name the walk' },
  );
  await main.mix({ source: await music(), gainDb: -14, duck: true }, { why: 'a quiet bed under the voice' });

  const note = await editor.branch('main').note({ at: 10, end: 15, text: 'Show the green hills here' });
  await main.cutaway({ source: hills, start: 10, end: 15 }, { why: 'the hills, as the voice names them' });
  await agent.resolveNote(note.id);
  await editor.branch('main').note({ at: 3, text: 'Hold the title a little longer' });
  // It waits for approval, so nothing is sent.
  await agent.upload('main', 'http://127.0.0.1:4799/valley.mp4', { why: 'ready to publish' });
}

/** Thumbnails and the waveform arrive one by one, so this waits until two screenshots are the same. */
async function settled(page, earlier) {
  await page.waitForTimeout(3000);
  const latest = await page.screenshot();
  return earlier?.equals(latest) ? latest : settled(page, latest);
}

async function photograph(url, target) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, colorScheme: 'dark' });
    page.setDefaultTimeout(120_000);
    await page.goto(url);
    await page.waitForFunction(() => document.querySelector('video')?.readyState >= 2);
    await page.getByRole('slider', { name: /^Seek/ }).last().fill('3');
    await page.evaluate(() => document.activeElement.blur());
    writeFileSync(target, await settled(page));
  } finally {
    await browser.close();
  }
}

const agent = await openProject(path, { actor: 'agent' });
const editor = await openProject(path, { actor: 'person:editor' });
await edit(agent, editor).finally(() => Promise.all([agent.close(), editor.close()]));

const session = await Session.open(path, { actor: 'person:editor' });
const { url, close } = await serveReview(session);
await photograph(url, process.argv[2] ?? inRoot('docs/review.png')).finally(() => close().then(() => session.close()));
