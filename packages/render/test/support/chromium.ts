import { readFileSync } from 'node:fs';
import { STRIPES } from '../../../../fixtures/marked.mjs';
import { launchChromium } from '../../../../scripts/chromium.mjs';

/** Runs in the page. */
async function watch({ base64, rate, places, stripes }) {
  const video = Object.assign(document.body.appendChild(document.createElement('video')), { muted: true });
  const failed = new Promise((_, reject) => video.addEventListener('error', () => reject(Error(video.error.message))));
  const unlessFailed = (start) => Promise.race([failed, new Promise(start)]);
  const colours = [];
  const shown = () => {
    const frame = new VideoFrame(video);
    const { displayWidth: width, displayHeight: height, timestamp } = frame;
    const context = new OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(frame, 0, 0);
    frame.close();
    const isLit = (bit) => context.getImageData(((bit + 0.5) * width) / stripes, height / 16, 1, 1).data[1] > 127;
    const number = Array.from({ length: stripes }, (_, bit) => isLit(bit) << bit).reduce((sum, bit) => sum + bit);
    colours.push([...context.getImageData(width / 2, height / 2, 1, 1).data]);
    return [Math.round((timestamp * rate) / 1e6), number];
  };
  video.src = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]));
  const [played, sought] = [[], []];
  const note = () => played.push(shown()) && !video.ended && video.requestVideoFrameCallback(note);
  video.requestVideoFrameCallback(note);
  await video.play();
  await unlessFailed((resolve) => video.addEventListener('ended', resolve));
  for (const place of places) {
    video.currentTime = (place + 0.5) / rate;
    await unlessFailed((resolve) => video.addEventListener('seeked', resolve));
    // The new frame may reach the screen a moment after the event.
    for (let wait = 0; wait < 200 && shown()[0] !== place; wait++) await new Promise((go) => setTimeout(go, 10));
    sought.push(shown()[1]);
  }
  return { played, sought, colours };
}

/**
 * Plays a marked clip, giving `[place, number]` for each frame seen, and then gives the number shown at each place.
 * `colours` has the middle pixel of all these frames.
 */
export async function framesInChromium(path, rate, places) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    return await page.evaluate(watch, { base64: readFileSync(path, 'base64'), rate, places, stripes: STRIPES });
  } finally {
    await browser.close();
  }
}
