import { Ratio } from '#core';

const WHOLE = [1, 2, 5, 6, 8, 10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 90, 100, 120, 240];
const NTSC = [24, 30, 48, 60, 120, 240];
const USUAL: Ratio[] = [...WHOLE.map((rate) => Ratio.of(rate)), ...NTSC.map((rate) => Ratio.of(rate * 1000, 1001))];
const FOR_IRREGULAR = [10, 15, 24, 30];
const FASTEST_IRREGULAR = 60;
const FASTEST = 240;
/** How far from its place a frame of a constant-rate file may lie, in frames. Clocks in milliseconds need some. */
const JITTER = 0.25;
/** The share by which a measured rate may differ from the one that was meant. */
const NEAR = 0.02;

/** Whether every frame lies on the grid of this rate, and the grid is not needlessly fine. */
function liesOn(rate: Ratio, times: Float64Array, unit: number): boolean {
  const perUnit = Ratio.toNumber(rate) * unit;
  const first = times[0] ?? 0;
  let [previous, adjacent] = [-1, 0];
  for (const time of times) {
    const place = (time - first) * perUnit;
    const tick = Math.round(place);
    if (tick === previous || Math.abs(place - tick) > JITTER) return false;
    if (tick === previous + 1) adjacent++;
    previous = tick;
  }
  return adjacent > times.length / 4 && (adjacent > 1 || times.length === 1);
}

/** Whether each frame rounds to a tick of its own at this rate, and hardly a tick is left without one. */
function fills(rate: Ratio, times: Float64Array, unit: number): boolean {
  const [perUnit, first = 0] = [Ratio.toNumber(rate) * unit, times[0]];
  const ticks = times.map((time) => Math.round((time - first) * perUnit));
  const isFull = (ticks.at(-1) ?? 0) + 1 <= times.length * (1 + NEAR);
  return isFull && ticks.every((tick, frame) => tick !== ticks[frame - 1]);
}

/** The usual rates that are close to one that was measured, the closest first. */
function usualNear(measured: number): Ratio[] {
  const error = (rate: Ratio) => Math.abs(Ratio.toNumber(rate) / measured - 1);
  return USUAL.filter((rate) => error(rate) < NEAR).sort((a, b) => error(a) - error(b));
}

/** Frames per second in the file's busier stretches, so that pauses do not cost those their frames. */
function busyRate(times: Float64Array, unit: number): number {
  const gaps = times
    .subarray(1)
    .map((time, before) => time - (times[before] ?? time))
    .filter((gap) => gap > 0)
    .sort();
  const short = gaps[Math.floor(gaps.length / 4)];
  if (short === undefined) return 30;
  const alike = gaps.filter((gap) => Math.abs(gap - short) <= short / 4);
  return alike.length / (alike.reduce((sum, gap) => sum + gap) * unit);
}

const MILLISECOND = 0.001;
const FINEST_ANIMATION: Ratio = [100, 1];

/** A rate at which every frame of an animation keeps its time. `edges` are when each starts, and the last ends. */
export function animationRate(edges: Float64Array, timeBase: Ratio): Ratio {
  const [unit, first = 0] = [Ratio.toNumber(timeBase), edges[0]];
  // Delays are rounded to the file's unit, which in a GIF is a hundredth of a second.
  const slack = Math.max(MILLISECOND, unit * 0.501);
  const holds = (rate: Ratio) => {
    const perSecond = Ratio.toNumber(rate);
    const places = edges.map((edge) => (edge - first) * unit * perSecond);
    return places.every((place, frame) => {
      const tick = Math.round(place);
      return Math.abs(place - tick) <= slack * perSecond && tick > Math.round(places[frame - 1] ?? -1);
    });
  };
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  const step = edges.reduce((common, edge) => divisor(edge - first, common), 0);
  const exact = Ratio.div(Ratio.of(1, Math.max(1, step)), timeBase);
  const usable = Ratio.compare(exact, Ratio.ONE) >= 0 && Ratio.compare(exact, FINEST_ANIMATION) < 0 ? [exact] : [];
  const whole = WHOLE.filter((rate) => rate <= FASTEST_IRREGULAR).map((rate) => Ratio.of(rate));
  const candidates = [constantRate(edges, timeBase, undefined), ...usable, ...whole];
  return candidates.find(holds) ?? FINEST_ANIMATION;
}

/** The constant rate to show these frames at. `times` are in order, in units of `timeBase`. */
export function constantRate(times: Float64Array, timeBase: Ratio, stated: Ratio | undefined): Ratio {
  const unit = Ratio.toNumber(timeBase);
  const measured = busyRate(times, unit);
  const near = usualNear(measured);
  const claimed = stated && Ratio.toNumber(stated) <= FASTEST ? [stated] : [];
  const usual = claimed.filter((rate) => USUAL.some((other) => Ratio.equal(rate, other)));
  const exact = [...usual, ...near, ...claimed].find((rate) => liesOn(rate, times, unit));
  // Jitter makes the shorter gaps look like a faster rate, but leaves the average as it is.
  const average = (times.length - 1) / (((times.at(-1) ?? 0) - (times[0] ?? 0)) * unit);
  const steady = exact ?? [...near, ...usualNear(average)].find((rate) => fills(rate, times, unit));
  return steady ?? near[0] ?? Ratio.of(FOR_IRREGULAR.find((rate) => rate >= measured) ?? FASTEST_IRREGULAR);
}
