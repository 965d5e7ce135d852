import { beforeAll, expect, test } from 'vitest';
import { markedVideo } from '../../../fixtures/index.mjs';
import { projectOf } from './support/projects.js';
import { seeded } from './support/random.js';

const [RATE, FRAMES] = [10, 120];

let clip: string;
beforeAll(async () => {
  clip = await markedVideo({ rate: RATE, frames: FRAMES, sound: false });
});

/** Each edit, with what it does to a plain list of frames. A frame is an object, and an inserted one is new. */
const EDITS = {
  cut: (frames, from, to) => [{ ranges: [`${from}f..${to}f`] }, frames.toSpliced(from, to - from)],
  keep: (frames, from) => [{ ranges: [`${from}f..`, `..${from}f`] }, [...frames.slice(from), ...frames.slice(0, from)]],
  reverse: (frames, from, to) => [
    { start: `${from}f`, end: `${to}f` },
    frames.toSpliced(from, to - from, ...frames.slice(from, to).reverse()),
  ],
  insert: (frames, from) => [{ color: 'red', at: `${from}f`, duration: '3f' }, frames.toSpliced(from, 0, {}, {}, {})],
  grade: (frames) => [{ saturation: 0.9 }, frames],
};

function expected(frames, { marked, isMoment }) {
  const places = frames.flatMap((frame, index) => (marked.includes(frame) ? index : []));
  if (places.length === 0) return { start: null, end: null, cut: true };
  return { start: places[0] / RATE, end: (isMoment ? places[0] : places.at(-1) + 1) / RATE, cut: undefined };
}

async function followNotes(seed) {
  const { below, pick } = seeded(seed);
  const { project, main, imported } = await projectOf(clip);
  const states = [{ id: imported.id, frames: Array.from({ length: FRAMES }, () => ({})) }];
  const notes = new Map();
  let [now] = states;
  const someRange = ({ frames }) => {
    const from = 1 + below(frames.length - 2);
    return [from, Math.min(frames.length, from + 1 + below(12))];
  };
  for (let turn = 0; turn < 20; turn++) {
    const [then, isMoment] = [pick([now, pick(states)]), below(2) === 0];
    const [at, end] = someRange(then);
    const { id } = await main.note({ text: 'x', at: `${at}f`, end: isMoment ? undefined : `${end}f`, asOf: then.id });
    notes.set(id, { marked: then.frames.slice(at, isMoment ? at + 1 : end), isMoment });

    const type = pick([...Object.keys(EDITS), 'cut', 'revert', 'drop']);
    const [grade] = type === 'drop' ? await project.log({ ref: 'main', type: 'grade' }) : [];
    if (grade) now = { ...now, id: (await main.drop(grade.id)).effect.to };
    else if (type in EDITS) {
      const [params, frames] = EDITS[type](now.frames, ...someRange(now));
      now = { id: (await main[type](params)).id, frames };
    } else {
      now = pick(states);
      await main.revertTo(now.id);
    }
    states.push(now);

    for (const { id: ref, frames } of [now, pick(states)]) {
      const found = (await project.notes(ref)).map(({ id, start, end, cut }) => [id, { start, end, cut }]);
      expect(new Map(found)).toEqual(new Map([...notes].map(([id, note]) => [id, expected(frames, note)])));
    }
  }
}

const TITLE = 'notes stay on their frames through random edits, with seed %i';
test.for([1, 2])(TITLE, followNotes);
test.for(Array.from({ length: 20 }, (_, index) => index + 3))(TITLE, { tags: ['slow'] }, followNotes);
