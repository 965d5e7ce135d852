// Editing with tracks, done one frame at a time, sharing no code with the product.
// A reel lists frames, removed ones too. A frame's id is that of the frame it was made from, and then
// `.0` or `.1` for a half of a slowed one, `/…` for a repeat, or `*…` for a frozen one.
// Whatever runs along with a frame is `{ at, slope }`: where it is in the middle of the frame, and what a frame adds.
// Keys alone are read at the start of a frame.
import { arranged } from './frame-model.js';

/** An edit that the product must refuse. */
export class Refusal extends Error {}

export function framesOf(id, name, first, length, isSilent = false) {
  return Array.from({ length }, (_, index) => {
    const own = { name, at: first + index + 0.5, slope: 1 };
    const sounds = isSilent ? [] : [{ ...own, gainDb: 0 }];
    return { ...own, id: `${id}${first + index};`, removed: false, steps: [], sounds };
  });
}

export const playing = (reel) => reel.filter(({ removed }) => !removed);
const remove = (frame) => ({ ...frame, removed: true });
const where = (reel, chosen, change) => reel.flatMap((frame) => (chosen.has(frame) ? change(frame) : frame));
const withStep = (frame, step) => ({ ...frame, steps: [...frame.steps, step] });

/** Changes the frame itself, and all that runs along with it. */
const throughout = (frame, change) => ({
  ...change(frame),
  steps: frame.steps.map(change),
  sounds: frame.sounds.map(change),
});

/** For each frame that comes from one of `then`: that one, and how it was made from it. */
function originsIn(reel, then) {
  const origins = new Map();
  for (const frame of reel) {
    const [from] = then.filter(({ id }) => frame.id.startsWith(id)).sort((a, b) => b.id.length - a.id.length);
    const made = from && frame.id.slice(from.id.length);
    if (from) origins.set(frame, { from, isCopy: made.includes('/'), isFrozen: made.includes('*') });
  }
  return origins;
}

/** Every frame that shows one of the range. */
function named(reel, range, then) {
  const [origins, wanted] = [originsIn(reel, then), playing(then).slice(...range)];
  return reel.filter((frame) => wanted.includes(origins.get(frame)?.from));
}

/** The frames that a range takes in, in runs: those between its ends, or all its own once a reverse has reached it. */
function runsOf(reel, [start, end], then, withFrozen = true) {
  const origins = originsIn(reel, then);
  const originOf = (frame) => {
    const { from, isCopy, isFrozen } = origins.get(frame) ?? {};
    return isCopy || isFrozen ? undefined : from;
  };
  const ends = [playing(then)[start], playing(then)[end - 1]];
  const first = reel.findIndex((frame) => originOf(frame) === ends[0]);
  const last = reel.findLastIndex((frame) => originOf(frame) === ends[1]);
  if (first < 0 || last < 0) throw new Refusal();
  const wanted = then.slice(then.indexOf(ends[0]), then.indexOf(ends[1]) + 1);
  const isWanted = (frame) => wanted.includes(frame && originOf(frame));
  const isTurned = reel.some((frame) => isWanted(frame) && frame.isTurned !== originOf(frame).isTurned);
  if (!isTurned && first > last) throw new Refusal();
  const frozen = withFrozen ? named(reel, [start, end], then).filter((frame) => origins.get(frame).isFrozen) : [];
  const isInside = (index) =>
    isTurned
      ? isWanted(reel.slice(0, index + 1).findLast(originOf)) && isWanted(reel.slice(index).find(originOf))
      : index >= first && index <= last;
  const runs = [[]];
  for (const [index, frame] of reel.entries()) {
    if (isInside(index) || frozen.includes(frame)) runs.at(-1).push(frame);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

const inside = (reel, range, then) => new Set(runsOf(reel, range, then).flat());

function oneRun(reel, range, then) {
  const [run, other] = runsOf(reel, range, then, false);
  if (other) throw new Refusal();
  return run;
}

/** Lays something along a run, one value to each frame that plays. */
function along(reel, run, stepAt) {
  let elapsed = 0;
  return where(reel, new Set(run), (frame) => withStep(frame, stepAt(frame.removed ? elapsed : elapsed++, frame)));
}

/** The frames that play, with each cutaway run on from the first frame that it still covers. */
function laid(reel) {
  const frames = playing(reel).map((frame) => ({ ...frame, steps: frame.steps.map((step) => ({ ...step })) }));
  const covers = frames.flatMap(({ steps }) => steps.filter(({ order }) => order !== undefined));
  for (const by of new Set(covers.map((cover) => cover.by))) {
    const own = covers.filter((cover) => cover.by === by);
    for (const turn of [...new Set(own.flatMap(({ turns }) => turns))].sort((a, b) => b - a)) {
      for (let start = 0, end = 0; start < own.length; start = ++end) {
        while (own[end]?.turns.includes(turn)) end++;
        own.splice(start, end - start, ...own.slice(start, end).reverse());
      }
    }
    let before = null;
    for (const cover of own) {
      const [pinned, half] = [cover.at, Math.abs(cover.slope) / 2];
      const follows = before && (cover.order - before.order || cover.within - before.within) > 0;
      cover.at = follows ? before.end : pinned - half;
      before = { ...cover, end: cover.at + 2 * half };
    }
  }
  return frames;
}

/** The keys of a step count the frames of its range as they played `then`. */
function drawn(reel, { type, range, then, isKeyed }) {
  const [origins, counted] = [originsIn(reel, then), playing(then).slice(...range)];
  return where(reel, inside(reel, range, then), (frame) => {
    const { from, isFrozen } = origins.get(frame) ?? {};
    const isExact =
      isKeyed &&
      counted.includes(from) &&
      (!isFrozen || Math.abs(from.slope) === 1) &&
      !frame.id.slice(from.id.length).includes('.');
    const slope = isExact && frame.isTurned !== from.isTurned ? -1 : 1;
    return withStep(frame, {
      type,
      isKeyed,
      slope: isFrozen ? 0 : slope,
      at: isExact ? counted.indexOf(from) : Number.NaN,
    });
  });
}

const EDITS = {
  cut(reel, { range, then }) {
    const gone = new Set(named(reel, range, then));
    if (gone.size === 0) throw new Refusal();
    return where(reel, gone, remove);
  },
  restore: (reel, { range, then }) =>
    where(reel, new Set(named(reel, range, then)), (frame) => ({ ...frame, removed: false })),
  trim(reel, { range, then }) {
    const kept = inside(reel, range, then);
    return reel.map((frame) => (kept.has(frame) ? frame : remove(frame)));
  },
  keep(reel, { ranges, then, by }) {
    const runs = ranges.flatMap((range) => runsOf(reel, range, then));
    return arranged(reel, runs, (frame) => ({ ...frame, id: `${frame.id}/${by};` }));
  },
  speed: (reel, { range, then }) =>
    where(reel, inside(reel, range, then), (frame) =>
      [-1, 1].map((side) => ({
        ...throughout(frame, (part) => ({
          ...part,
          at: part.at + ((part.isKeyed ? side + 1 : side) * part.slope) / 4,
          within: part.within + (side * part.slope) / 4,
          slope: part.slope / 2,
        })),
        id: `${frame.id}.${side};`,
      })),
    ),
  reverse(reel, { range, then, by }) {
    const run = oneRun(reel, range, then);
    const turned = run.toReversed().map((frame) => ({
      ...throughout(frame, (part) => ({ ...part, slope: -part.slope, turns: [...(part.turns ?? []), by] })),
      isTurned: frame.isTurned ? undefined : true,
    }));
    return reel.toSpliced(reel.indexOf(run[0]), run.length, ...turned);
  },
  freeze(reel, { range: [at], then, by }) {
    const [own] = oneRun(reel, [at, at + 1], then);
    const frame = playing(reel.slice(reel.indexOf(own)))[0] ?? playing(reel).at(-1);
    const shown = laid(reel)[playing(reel).indexOf(frame)];
    const held = throughout(shown, ({ order, ...part }) => ({
      ...part,
      slope: 0,
    }));
    const frames = [0, 1, 2].map((index) => ({ ...held, id: `${frame.id}*${by}-${index};`, sounds: [] }));
    const isPastEnd = reel.indexOf(frame) < reel.indexOf(own);
    return reel.toSpliced(reel.indexOf(frame) + (isPastEnd ? 1 : 0), 0, ...frames);
  },
  insert(reel, { range: [at], then, by, name, first }) {
    const added = framesOf(`${by}:`, name, first, 4, name === 'card');
    if (at === 0) return [...added, ...reel];
    const origins = originsIn(reel, then);
    const [before, next] = [at - 1, at].map((tick) =>
      named(reel, [tick, tick + 1], then).filter(
        (frame) => !/[/*]/.test(frame.id.slice(origins.get(frame).from.id.length)),
      ),
    );
    const isTurned = ([frame]) => frame.isTurned !== origins.get(frame).from.isTurned;
    if (next.length > 0 && !isTurned(next)) return reel.toSpliced(reel.indexOf(next[0]), 0, ...added);
    const after = next.length > 0 && (before.length === 0 || isTurned(before)) ? next : before;
    if (after.length === 0) throw new Refusal();
    return reel.toSpliced(reel.indexOf(after.at(-1)) + 1, 0, ...added);
  },
  cutaway(reel, { range, then, by, name, first }) {
    const run = oneRun(reel, range, then);
    // Nothing says on which frame a cutaway starts if that is over material which it first found removed.
    return along(reel, run, (elapsed, frame) => ({
      ...{ type: 'cutaway', name, by, order: run.indexOf(frame), within: 0, turns: [], slope: 1 },
      at: frame.removed ? Number.NaN : first + elapsed + 0.5,
    }));
  },
  overlay: (reel, { range, then, name, first }) =>
    along(reel, oneRun(reel, range, then), (elapsed, { removed }) => ({
      ...{ type: 'overlay', name, at: first + elapsed + 0.5 },
      slope: removed ? 0 : 1,
    })),
  addSound(reel, { range, then, name, first, replace }) {
    const [origins, under] = [originsIn(reel, then), playing(then).slice(...range)];
    const covered = named(reel, range, then).filter((frame) => !origins.get(frame).isFrozen);
    if (covered.length === 0) throw new Refusal();
    return where(reel, new Set(covered), (frame) => {
      const { from } = origins.get(frame);
      const slope = from.slope === 0 ? Number.NaN : frame.slope / from.slope;
      const at = first + under.indexOf(from) + 0.5 + (frame.id === from.id ? 0 : (frame.at - from.at) / from.slope);
      const others = frame.sounds.filter(({ isAdded }) => isAdded || !replace);
      const turned = frame.isTurned === from.isTurned ? 1 : -1;
      return {
        ...frame,
        sounds: [...others, { name, at, slope: frame.id === from.id ? turned : slope, gainDb: 0, isAdded: true }],
      };
    });
  },
  volume: (reel, { range, then, mute }) =>
    where(reel, inside(reel, range, then), (frame) => ({
      ...frame,
      sounds: mute ? [] : frame.sounds.map((sound) => ({ ...sound, gainDb: sound.gainDb - 6 })),
    })),
  ...{ grade: drawn, blur: drawn, mark: drawn, zoom: drawn },
};

/** The reel after an edit, whose ranges are read on the reel `edit.then`. */
export function applied(reel, edit) {
  const result = EDITS[edit.type](reel, edit);
  if (playing(result).length === 0) throw new Refusal();
  return result;
}

/** What each frame shows, what is drawn on that, and what is heard. A number that the model leaves open is NaN. */
export function seenAndHeard(reel) {
  return laid(reel).map((frame) => {
    const top = frame.steps.findLastIndex(({ type }) => type === 'cutaway');
    const { name, at } = frame.steps[top] ?? frame;
    const steps = frame.steps.slice(top + 1).map((step) => ({
      type: step.type,
      ...(step.isKeyed && { at: step.at }),
      ...(step.name && { at: Math.floor(step.at) }),
    }));
    const sounds = frame.sounds.map(({ name, at, slope, gainDb }) => ({ name, at, slope, gainDb }));
    return { name, number: Math.floor(at), steps, sounds, isCovered: top >= 0 };
  });
}
