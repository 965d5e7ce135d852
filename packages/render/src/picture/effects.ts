import { type Box, type BuiltInSteps, type Clock, Ratio, type Size, type Step } from '#core';
import { pixelFormat, SCALE_FLAGS, TAGS } from '../probe/conform.js';
import type { Filter } from '../steps/filter.js';
import { cropTo, evenAround, FROM_RGBA, within } from '../steps/yuv.js';
import { clipped } from '../stills/picture.js';
import { padClear, scaleClear } from './clear.js';
import { setPts, timeBase } from './clock.js';

/** A step that changes as it goes, or needs a second stream. `size` is the frame that it receives. */
export type Effect = { size: Size } & (
  | ({ effect: 'fade' } & BuiltInSteps['fade'])
  | ({ effect: 'transition' } & BuiltInSteps['transition'])
  | ({ effect: 'overlay'; opacity: number } & Box)
);

export const isEffect = (stage: Filter | Effect): stage is Effect => 'effect' in stage;

export const effectOf = ({ type, args }: Step, size: Size): Effect => ({ ...args, effect: type, size }) as Effect;

/** What is done to the layer, and then to the frame. With a layer, the first of `onFrame` takes both. */
export interface Mixing {
  onLayer: Filter[];
  onFrame: Filter[];
}

const LEVELS = 65_535;

/** Progress `part` of the way through frame N. One division of whole numbers gives the same value in any chunk. */
function progressAt({ at, perTick }: Clock, part: Ratio): string {
  const [first, denominator] = Ratio.add(at, Ratio.mul(perTick, part));
  const [widen, widenPace] = Ratio.of(perTick[1], denominator);
  return `((${first * widen}+N*${perTick[0] * widenPace})/${denominator * widen})`;
}

/** `fade` reads its strength from the timestamp, so each frame is stamped with the strength that it should have. */
function weighted(weight: string, planes: 'colour' | 'alpha'): Filter[] {
  const options = { type: 'in', start_time: 0, duration: 1, alpha: planes === 'alpha' ? 1 : 0 };
  return [timeBase([1, LEVELS]), setPts(`round(${LEVELS}*clip(${weight},0,1))`), { name: 'fade', options }];
}

const WITH_ALPHA = [{ name: 'scale', options: { flags: SCALE_FLAGS } }, pixelFormat('yuva420p'), ...TAGS];
const NEGATIVE: Filter = { name: 'lutyuv', options: { y: 'negval', u: 'val', v: 'val' } };

/** A layer that ends too soon ends the chunk, which the check then finds short. */
const over = (x: number, y: number): Filter => ({
  name: 'overlay',
  options: { x, y, format: 'yuv420', eof_action: 'endall' },
});

function fade({ direction }: BuiltInSteps['fade'], progress: Clock): Mixing {
  const weight = direction === 'in' ? progressAt(progress, Ratio.ZERO) : `1-${progressAt(progress, Ratio.ONE)}`;
  return { onLayer: [], onFrame: weighted(weight, 'colour') };
}

function transition({ type, direction }: BuiltInSteps['transition'], progress: Clock): Mixing {
  const middle = progressAt(progress, [1, 2]);
  const gone = type === 'dissolve' ? middle : `gte(${middle},0.5)`;
  const onLayer = [...WITH_ALPHA, ...weighted(direction === 'to' ? gone : `1-${gone}`, 'alpha')];
  if (type === 'dissolve') return { onLayer, onFrame: [over(0, 0)] };
  // Less one frame's worth, so that a dip of an even number of frames also reaches its colour.
  const dip = weighted(`abs(2*${middle}-1)-${progress.perTick.join('/')}`, 'colour');
  return { onLayer, onFrame: [over(0, 0), ...(type === 'dip-to-white' ? [NEGATIVE, ...dip, NEGATIVE] : dip)] };
}

function overlay({ size, opacity, x, y, width, height }: Effect & { effect: 'overlay' }, own: Size): Mixing {
  const box = { x, y, width, height };
  const shown = clipped(box, size) ?? box;
  // An odd position is met by a transparent margin, so that the frame itself is never converted.
  const area = evenAround(shown);
  const onLayer = [
    ...(own.width === width && own.height === height ? [] : scaleClear(box)),
    cropTo(within(box, shown)),
    ...(opacity < 1 ? [{ name: 'lutrgb', options: { a: `round(val*${opacity})` } }] : []),
    padClear({ ...within(area, shown), width: area.width, height: area.height, background: '#00000000' }),
    ...FROM_RGBA,
  ];
  return { onLayer, onFrame: [over(area.x, area.y)] };
}

/** How an effect is drawn on frames that are counted from the start of `progress`, given its layer's size. */
export function mixingOf(effect: Effect, progress: Clock | undefined, layer: Size = effect.size): Mixing {
  if (effect.effect === 'overlay') return overlay(effect, layer);
  if (!progress) throw new TypeError(`A ${effect.effect} needs a progress`);
  return effect.effect === 'fade' ? fade(effect, progress) : transition(effect, progress);
}
