import type { Applied, Box, BuiltInSteps, Size, Step } from '#core';
import { conformFilters, pixelFormat, SCALE_FLAGS, type Source } from '../probe/conform.js';
import type { Filter } from '../steps/filter.js';
import { cropTo, FROM_RGBA } from '../steps/yuv.js';

/** Frames that keep their transparency are in this format: planar RGB with straight alpha. */
export const CLEAR = pixelFormat('gbrap');

const scale = (options: Filter['options']): Filter => ({
  name: 'scale',
  options: { flags: `${SCALE_FLAGS}+full_chroma_int+full_chroma_inp`, ...options },
});

/** From the frames that steps work on. */
export const TO_CLEAR: Filter[] = [scale({ in_color_matrix: 'bt709', in_range: 'tv', out_range: 'pc' }), CLEAR];

/** Turns decoded frames into clear ones at the source's size. */
export function conformClear(source: Source): Filter[] {
  const { transparent, colour, displayed, size } = source;
  if (!transparent) return [...conformFilters(source), ...TO_CLEAR];
  const from = colour.matrix === 'rgb' ? undefined : { in_color_matrix: colour.matrix, in_range: colour.range };
  return [
    scale({ w: displayed.width, h: displayed.height, ...from, out_range: 'pc' }),
    CLEAR,
    // A side of one pixel is made even by growing.
    padClear({ x: 0, y: 0, width: displayed.width + 1, height: displayed.height + 1, background: '#00000000' }),
    cropTo({ x: 0, y: 0, ...size }),
  ];
}

/** Colour is weighted by opacity while it is scaled, so that what cannot be seen leaves no fringe. */
export function scaleClear({ width, height }: Size): Filter[] {
  const inPlace = (name: string) => ({ name, options: { inplace: 1 } });
  return [inPlace('premultiply'), scale({ w: width, h: height }), CLEAR, inPlace('unpremultiply'), CLEAR];
}

export function padClear({ x, y, width, height, background }: BuiltInSteps['pad']): Filter {
  return { name: 'pad', options: { w: width, h: height, x, y, color: background } };
}

type Adapter = (args: never, usual: Filter[]) => Filter[];

const unchanged: Adapter = (_, usual) => usual;
const stamped: Adapter = (_, usual) => [...FROM_RGBA, ...usual, ...TO_CLEAR];
const onColour: Adapter = (_, usual) => {
  const colour = [...FROM_RGBA, scale({}), pixelFormat('yuv420p'), ...usual, ...TO_CLEAR];
  return [{ name: 'alphamerge', branches: [colour, [CLEAR, { name: 'alphaextract' }]] }, CLEAR];
};

const ADAPTERS: Record<string, Adapter> = {
  crop: (box: Box) => [cropTo(box)],
  scale: scaleClear,
  pad: (args: BuiltInSteps['pad']) => [padClear(args)],
  rotate: unchanged,
  flip: unchanged,
  text: stamped,
  overlay: stamped,
  grade: onColour,
  sharpen: onColour,
  blur: onColour,
};

export const keepsClear = ({ step, layer }: Applied): boolean => !layer && Object.hasOwn(ADAPTERS, step.type);

/** A step on clear frames, given its filters for ordinary ones. */
export function clearFilters({ type, args }: Step, usual: Filter[]): Filter[] {
  const adapter = ADAPTERS[type];
  if (!adapter) throw new TypeError(`The step ${type} cannot keep transparency`);
  return adapter(args as never, usual);
}
