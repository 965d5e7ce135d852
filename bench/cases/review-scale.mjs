import { serveReview } from '#review';
import { Session } from '#sdk';
import { ffmpeg, markedVideo, tempPath } from '../../fixtures/index.mjs';
import { findChromium, launchChromium } from '../../scripts/chromium.mjs';
import { inProject } from '../cold.mjs';
import { cutParams } from '../edit.mjs';
import { median, medians, timed } from '../timing.mjs';

const [LOOP_SECONDS, RATE, DEPTH, WORDS_IN_SECOND, CLIPS_TO_NOTE] = [10, 30, 100, 2.5, 20];
/** How many frames of the screen each movement lasts, and how long one is at 60 Hz. */
const [FRAMES, FRAME_MS] = [60, 16];
const SMALL = { seconds: 60, clips: 20, records: 100 };
const LARGE = { seconds: 3600, clips: 2000, records: 10_000 };

/** What is there once the player, timeline, notes and transcript have all that they ask for but renders. */
const EVERY_PANEL = ['.stage figcaption', '.picture .item', '.of-notes .item', '.speech[aria-busy=false]'];

/** A closed project whose `main` has the clips, a transcript and notes, and whose other branches make up the number of records. */
async function projectOf({ seconds, clips, records }, loop) {
  const [source, folder] = [tempPath('source.mp4'), tempPath('bench.cutlog')];
  await ffmpeg(['-stream_loop', seconds / LOOP_SECONDS - 1, '-i', loop, '-c', 'copy', source]);
  const pitch = Math.floor((seconds * RATE) / clips);
  const cuts = Array.from({ length: clips - 1 }, (_, index) => [(index + 1) * pitch, (index + 1) * pitch + 1]);
  const trims = Array.from({ length: DEPTH - 1 }, () => ({ type: 'trim', end: '-1f' }));
  const words = Array.from({ length: seconds * WORDS_IN_SECOND }, (_, index) => ({
    text: index % 12 === 11 ? 'end.' : 'word',
    start: index / WORDS_IN_SECOND,
    end: (index + 0.8) / WORDS_IN_SECOND,
  }));
  await inProject(folder, async (project) => {
    const main = project.branch('main');
    await main.import(source);
    for (let line = 0; line < records / DEPTH; line++) {
      await project.fork(`line-${line}`);
      await project.branch(`line-${line}`).apply(trims);
    }
    await main.transcript({ words });
    for (let clip = 0; clip < clips; clip += CLIPS_TO_NOTE)
      await main.note({ at: `${clip * pitch + 5}f`, text: 'Look' });
    await main.cut(cutParams(cuts));
  });
  return folder;
}

const MOVEMENTS = {
  scroll: 'the history scrolls by a screen',
  zoom: 'the timeline zooms',
  scrub: 'the playhead is dragged from end to end',
  play: 'the playhead moves as in playing',
};

/** Runs in the page: one step of a movement in each frame of the screen. */
async function move([movement, frames]) {
  const [list, tracks, slider] = ['.rows', '.tracks', '.ruler input'].map((part) => document.querySelector(part));
  const zoom = (deltaY) =>
    tracks.dispatchEvent(new WheelEvent('wheel', { deltaY, ctrlKey: true, clientX: innerWidth / 2 }));
  const seek = (value) => Object.assign(slider, { value }).dispatchEvent(new Event('input'));
  const steps = {
    scroll: (frame) => list.scrollTo(0, ((frames - 1 - frame) % 8) * list.clientHeight),
    zoom: (frame) => zoom(frame < frames / 2 ? -30 : 30),
    scrub: (frame) => seek((slider.max * (frames - 1 - frame)) / frames),
    play: (frame) => seek(frame / 60),
  };
  for (let frame = 0; frame < frames; frame++) {
    steps[movement](frame);
    await new Promise(requestAnimationFrame);
  }
}

/** The page on one project, and what is timed on it. */
async function open(folder, browser) {
  const session = await Session.open(folder, { actor: 'person:bench' });
  const [{ url, close }, page] = await Promise.all([serveReview(session), browser.newPage()]);
  const ask = async (call, params) => {
    const answer = await (await fetch(`${url}call`, { method: 'POST', body: JSON.stringify({ call, params }) })).text();
    const { result, error } = JSON.parse(answer.trim().split('\n').at(-1));
    if (error) throw new Error(error.message);
    return result;
  };
  // Renders would take the cores from what is timed, so they are left unanswered.
  const isRender = (request) => /^(playable|thumbnail|sourceFrame|peaks)$/.test(request.postDataJSON().call);
  await page.route('**/call', (route) => isRender(route.request()) || route.continue());
  page.setDefaultTimeout(120_000);
  const drawn = (selector) => page.waitForFunction((wanted) => document.querySelector(wanted), selector);
  async function shown(id, cause) {
    const isPairing = (request) => ['"pairing"', `"b":"${id}"`].every((part) => request.postData()?.includes(part));
    await Promise.all([page.waitForResponse((response) => isPairing(response.request())), cause()]);
    for (const part of EVERY_PANEL) await drawn(part);
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const metrics = await page.context().newCDPSession(page);
  await metrics.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    (await metrics.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  /** The seconds for which the page's own thread works, without its waits for a poll or for the screen. */
  async function busyDuring(work) {
    const before = await busy();
    await work();
    return (await busy()) - before;
  }
  const heads = [];
  let seq;
  return {
    async load() {
      await page.goto('about:blank');
      await page.goto(url);
      for (const part of EVERY_PANEL) await drawn(part);
    },
    async poll() {
      for (let news = await ask('overview', { afterSeq: seq }); news; news = await ask('overview', { afterSeq: seq }))
        seq = news.seq;
    },
    newRecord: () =>
      busyDuring(async () => {
        const { id } = await inProject(folder, (project) => project.branch('main').trim({ end: '-1f' }));
        heads.push(id);
        await shown(id, () => drawn(`#step-${id}`));
      }),
    frameOf: async (movement) => (await busyDuring(() => page.evaluate(move, [movement, FRAMES]))) / FRAMES,
    pick: (round) => shown(heads[round % 2], () => page.locator(`#step-${heads[round % 2]}`).dispatchEvent('click')),
    async play(seconds) {
      const { id } = await inProject(folder, (project) => project.branch('main').trim({ end: seconds }));
      return timed(() => ask('playable', { ref: id }));
    },
    close: () =>
      page
        .close()
        .then(close)
        .then(() => session.close()),
  };
}

export const reviewScale = {
  name: 'review-scale',
  about: 'the review page on an hour of video, 2,000 clips and 10,000 records, beside a minute, 20 and 100',
  large: true,
  async *run({ pick }) {
    if (!findChromium()) return yield { what: 'the review page on a large project', absent: 'Chromium' };
    const size = pick(LARGE, LARGE, SMALL);
    const loop = await markedVideo({ seconds: LOOP_SECONDS, width: 64, height: 36 });
    const folders = [await projectOf(SMALL, loop), await projectOf(size, loop)];
    const browser = await launchChromium();
    const pages = await Promise.all(folders.map((folder) => open(folder, browser)));
    const figure = (what, [small, large], atMost) => ({
      what: `${what}, large project to small`,
      value: large / small,
      unit: 'x',
      atMost,
      measured: { smallMs: small * 1000, largeMs: large * 1000 },
    });
    const timing = (rounds, name) =>
      medians(
        rounds,
        pages.map((page) => page[name]),
      );
    const asReported = async (rounds, work) => {
      const samples = pages.map(() => []);
      for (let round = 0; round < rounds; round++) {
        for (const [index, page] of pages.entries()) samples[index].push(await work(page));
      }
      return samples.map(median);
    };
    try {
      yield figure('first load', await timing(3, 'load'), 5);
      yield figure('a poll with nothing new', await timing(51, 'poll'), 1.5);
      yield figure("the page's work for a new record", await asReported(5, (page) => page.newRecord()), 3);
      for (const [movement, what] of Object.entries(MOVEMENTS)) {
        const [smallMs, value] = (await asReported(3, (page) => page.frameOf(movement))).map(
          (seconds) => seconds * 1000,
        );
        yield {
          what: `the page's work for a frame while ${what}`,
          value,
          unit: 'ms',
          atMost: FRAME_MS,
          measured: { smallMs },
        };
      }
      yield figure('picking a row', await timing(7, 'pick'), 3);
      // The whole hour would take longer than all the rest.
      const seconds = pick(360, LARGE.seconds, SMALL.seconds);
      const renders = [await pages[0].play(SMALL.seconds), await pages[1].play(seconds)];
      const clips = (size.clips * seconds) / size.seconds;
      yield figure(`the first render of ${clips} clips to play`, renders, clips / SMALL.clips);
    } finally {
      for (const page of pages) await page.close();
      await browser.close();
    }
  },
};
