// Editing done the slow and obvious way, one frame at a time, sharing no code with the product.
// A reel lists `{ id, number, removed, copyOf? }`. Ranges are `[start, end)` among the frames that play.
// Each edit reads its ranges on `then`, an earlier reel of the same chain, and gives a new reel.

/** An edit that the product must refuse with this code. */
class Refusal extends Error {
  constructor(readonly code: string) {
    super(code);
  }
}

export const imported = (length) => Array.from({ length }, (_, number) => ({ id: {}, number, removed: false }));

const playing = (reel) => reel.filter(({ removed }) => !removed);
const remove = (frame) => ({ ...frame, removed: true });

/** The source frame that each frame of the render shows. */
export const numbersOf = (reel) => playing(reel).map(({ number }) => number);

function unlessEmpty(reel) {
  if (playing(reel).length === 0) throw new Refusal('OUT_OF_RANGE');
  return reel;
}

/** Tells whether a frame is one that the ranges name, or a repeat of one made since. */
function named(ranges, then) {
  const known = new Set(then.map(({ id }) => id));
  const ids = new Set(ranges.flatMap((range) => playing(then).slice(...range)).map(({ id }) => id));
  const isNamed = (frame) => (known.has(frame.id) ? ids.has(frame.id) : isNamed(frame.copyOf));
  return isNamed;
}

/** The frames from one end of a range to the other, wherever those now are. */
function between(reel, [start, end], then) {
  const [first, last] = [start, end - 1].map((at) => reel.findIndex(({ id }) => id === playing(then)[at].id));
  if (first > last) throw new Refusal('CONFLICT');
  return reel.slice(first, last + 1);
}

export function cut(reel, ranges, then = reel) {
  const isNamed = named(ranges, then);
  return unlessEmpty(reel.map((frame) => (isNamed(frame) ? remove(frame) : frame)));
}

export function trim(reel, [range], then = reel) {
  const kept = new Set(between(reel, range, then));
  return unlessEmpty(reel.map((frame) => (kept.has(frame) ? frame : remove(frame))));
}

/** Plays the runs of frames. Each use of a frame but the one that is most in place is made by `repeat`. */
export function arranged(reel, runs, repeat) {
  const uses = runs.flatMap((run) => run.map((frame) => ({ frame, length: playing(run).length })));
  const chosen = runs.flat();
  const once = new Set(playing(chosen).filter((frame) => chosen.indexOf(frame) === chosen.lastIndexOf(frame)));
  const onceBefore = (frames, end) => frames.slice(0, end).filter((frame) => once.has(frame)).length;
  const distance = (use) => Math.abs(onceBefore(chosen, uses.indexOf(use)) - onceBefore(reel, reel.indexOf(use.frame)));
  const inPlace = (frame) =>
    uses.filter((use) => use.frame === frame).sort((a, b) => distance(a) - distance(b) || b.length - a.length)[0];
  // What is left out stays with the first use of the kept frame that it followed, or else of the first.
  const groups = new Map(chosen.map((frame) => [frame, []]));
  let anchor = reel.find((frame) => groups.has(frame));
  for (const frame of reel) {
    if (groups.has(frame)) anchor = frame;
    groups.get(anchor).push(frame);
  }
  return uses.flatMap((use, index) => {
    const own = inPlace(use.frame) === use ? use.frame : repeat(use.frame);
    if (chosen.indexOf(use.frame) < index) return own;
    return groups.get(use.frame).map((frame) => (frame === use.frame ? own : remove(frame)));
  });
}

export function keep(reel, ranges, then = reel) {
  const runs = ranges.map((range) => between(reel, range, then));
  return unlessEmpty(arranged(reel, runs, (frame) => ({ ...frame, id: {}, copyOf: frame })));
}

/** Gives `{ reel }`, or `{ refused }` with the code of the error. */
export function attempt(type, ...args) {
  try {
    return { reel: { cut, trim, keep }[type](...args) };
  } catch (error) {
    if (error instanceof Refusal) return { refused: error.code };
    throw error;
  }
}

/** The frames at which frame `at` of `then` now plays. */
export function locate(reel, at, then) {
  const isNamed = named([[at, at + 1]], then);
  return playing(reel).flatMap((frame, index) => (isNamed(frame) ? [index] : []));
}
