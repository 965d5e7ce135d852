// Where `note-chains.test.ts` has an exact model of a few edits, this judges any edit or move by what `timeline` lists.
import { beforeAll, expect, test } from 'vitest';
import { markedVideo } from '../../../fixtures/index.mjs';
import { projectOf } from './support/projects.js';
import { seeded } from './support/random.js';

const RATE = 10;
const REFUSALS = ['CONFLICT', 'OUT_OF_RANGE', 'INVALID_PARAMS', 'UNSUPPORTED', 'NOTHING_TO_UNDO'];

let files: string[];
beforeAll(async () => {
  files = await Promise.all([120, 20, 21].map((frames) => markedVideo({ rate: RATE, frames, sound: false })));
});

/** For each frame, the stretch of each source that it shows, in frames. A transition shows two. */
async function framesAt(project, ref) {
  const frames = [];
  for (const { start, end, source, sourceStart, sourceEnd, speed } of (await project.timeline(ref)).clips) {
    const [first, length] = [Math.round(start * RATE), Math.round((end - start) * RATE)];
    const step = ((sourceEnd - sourceStart) * RATE) / length;
    for (let index = 0; index < length; index++) {
      const from = sourceStart * RATE + (speed < 0 ? length - 1 - index : index) * step;
      frames[first + index] = [...(frames[first + index] ?? []), { source, from, to: from + step, step }];
    }
  }
  return frames;
}

/** A frame at another speed straddles the source's, so it is given `slack` times its own length. */
function overlap(a, b, slack) {
  const room = [a, b].some(({ step }) => Math.abs(step - 1) > 1e-6) ? slack * Math.max(1, a.step, b.step) : 0;
  return a.source === b.source && Math.min(a.to, b.to) - Math.max(a.from, b.from) + room > 1e-6;
}

function faultOf({ start, end, parts = [{ start, end }], cut }, { marked, playsTwice }, frames) {
  const shown = (cut ? [] : parts).flatMap((part) =>
    frames.slice(Math.round(part.start * RATE), Math.round(part.end * RATE) + (start === end ? 1 : 0)),
  );
  const holds = (some, wanted, slack) => some.some((frame) => frame.some((one) => overlap(one, wanted, slack)));
  if (!cut && shown.length === 0) return 'it lies past the end';
  if (shown.some((frame) => !marked.some((one) => holds([frame], one, 1)))) return 'it covers other material';
  // The playing that was marked may be cut while another stays.
  const missed = !playsTwice && marked.some((one) => holds(frames, one, -0.5) && !holds(shown, one, 1));
  return missed ? 'it leaves out some of its material' : undefined;
}

async function followNotes(seed) {
  const { below, pick } = seeded(seed);
  const { project, main } = await projectOf(files[0]);
  await project.fork('other');
  const [branches, unused, notes, steps] = [[main, project.branch('other')], files.slice(1), new Map(), []];
  for (let turn = 0; turn < 20; turn++) {
    const [branch, other] = below(3) === 0 ? branches.toReversed() : branches;
    const frames = await framesAt(project, branch.name);
    const someFrames = () => {
      const from = below(frames.length);
      return [from, Math.min(frames.length, from + 1 + below(15))];
    };
    const [[at, end], isMoment] = [someFrames(), below(2) === 0];
    const marked = frames.slice(at, isMoment ? at + 1 : end);
    if (marked.every((frame) => frame.length === 1)) {
      const { id } = await branch.note({ text: 'x', at: `${at}f`, end: isMoment ? undefined : `${end}f` });
      const others = frames.toSpliced(at, marked.length).flat();
      const playsTwice = marked.some(([one]) => others.some((again) => overlap(one, again, 0)));
      notes.set(id, {
        marked: marked.flat(),
        playsTwice,
        step: steps.push([branch.name, 'note', at, isMoment || end]),
      });
    }

    const [start, stop] = someFrames().map((frame) => `${frame}f`);
    const EDITS = {
      cut: { ranges: [`${start}..${stop}`] },
      keep: {
        ranges: pick([
          [`${start}..${stop}`, '0..'],
          ['0..', `${start}..${stop}`],
          [`${start}..`, `..${stop}`],
        ]),
      },
      speed: { start, end: stop, factor: pick([0.5, 1.5, 2]) },
      reverse: { start, end: stop },
      freeze: { at: start, duration: '3f' },
      insert: { at: start, transition: pick([undefined, 'dissolve']) },
    };
    const type = pick([...Object.keys(EDITS), 'speed', 'amend', 'amend', 'drop', 'merge', 'merge', 'undo']);
    const earlier = pick((await project.log({ ref: branch.name })).filter((record) => record.type in EDITS));
    const MOVES = {
      insert: () => [{ ...EDITS.insert, source: unused.pop() }],
      amend: () => [earlier?.id, EDITS[earlier?.type]],
      drop: () => [earlier?.id],
      merge: () => [other.name, { prefer: pick(['ours', 'theirs']) }],
      undo: () => [],
    };
    const args = MOVES[type]?.() ?? [EDITS[type]];
    await branch[type](...args).then(
      ({ id }) => steps.push([branch.name, type, id, ...args]),
      ({ code }) => expect(REFUSALS).toContain(code),
    );

    for (const { name } of branches) {
      const [now, listed] = [await framesAt(project, name), await project.notes(name)];
      const faults = listed.flatMap((note) => {
        const fault = faultOf(note, notes.get(note.id), now);
        return fault ? `the note of step ${notes.get(note.id).step}, on ${name}: ${fault}` : [];
      });
      expect([listed.length, faults], JSON.stringify(steps)).toEqual([notes.size, []]);
    }
  }
}

const TITLE = 'notes stay on their material through speed, repeats, amends and merges, with seed %i';
test.for([1])(TITLE, followNotes);
test.for(Array.from({ length: 12 }, (_, index) => index + 2))(TITLE, { tags: ['slow'] }, followNotes);
