import { CutlogError, clipsOf, EditCatalogue, fold, resolveEdit } from '#core';

const catalogue = new EditCatalogue();
let serial = 0;

/** An imported source, by default 10 s of 720p video at 30 fps. No file stands behind it. */
export function video(overrides = {}) {
  const media = {
    sha256: 'a'.repeat(64),
    name: 'talk.mp4',
    kind: 'video',
    format: 'mp4',
    rate: [30, 1],
    length: 300,
    size: { width: 1280, height: 720 },
    hasAlpha: false,
    sound: { track: 0, sampleRate: 48000, channels: 2 },
    conform: {},
    ...overrides,
  };
  return fold(null, [{ op: 'start', media }], { by: 'import' });
}

export const audio = () => video({ kind: 'audio', format: 'mp3', rate: [48000, 1], length: 480_000, size: null });

export const still = () =>
  video({ kind: 'image', format: 'jpeg', rate: [1, 1], length: 1, size: { width: 401, height: 301 }, sound: null });

/** Resolves one edit. `refs` holds the timelines that its `asOf` may name. */
export async function edit(timeline, type, params, refs = {}) {
  const place = { id: `edit${serial++}`, branch: 'main', timeline };
  return resolveEdit(catalogue.request(type, params), place, { editAt: (ref) => ref, shownAt: (ref) => refs[ref] });
}

/** The timeline after edits given as `{ type, ...params }`, whose `asOf` may be `source`. */
export async function edited(source, ...edits) {
  let timeline = source;
  for (const { type, ...params } of edits) ({ timeline } = await edit(timeline, type, params, { source }));
  return timeline;
}

/** What plays, as `[start, end]` in seconds of the source. */
export const played = (timeline) => clipsOf(timeline).map(({ sourceStart, sourceEnd }) => [sourceStart, sourceEnd]);

export const stepsOf = ({ clips }) => clips[0].picture.map(({ step }) => [step.type, step.args]);

/** A refusal as `CODE: message`. Anything else that is thrown fails the test. */
export async function refusal(work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof CutlogError && error.hint) return `${error.code}: ${error.message}`;
    throw error;
  }
  return 'accepted';
}
