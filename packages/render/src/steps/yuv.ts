import type { Box, Rgb, Size } from '#core';
import { pixelFormat, SCALE_FLAGS, TAGS } from '../probe/conform.js';
import type { Filter } from './filter.js';

/** BT.709's share of each channel in luma. */
export const LUMA: Rgb = [0.2126, 0.7152, 0.0722];

export const lumaOf = ([red, green, blue]: Rgb): number => LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue;

/** An 8-bit colour as limited-range BT.709. */
export function toYuv(colour: Rgb): { y: number; u: number; v: number } {
  const luma = lumaOf(colour);
  const chroma = (channel: 0 | 2) => Math.round(128 + (112 * (colour[channel] - luma)) / (255 * (1 - LUMA[channel])));
  return { y: Math.round(16 + (219 * luma) / 255), u: chroma(2), v: chroma(0) };
}

// Where chroma samples lie is named too: left alone, builds assume different places.
const FROM_YUV = { in_color_matrix: 'bt709', in_range: 'tv' };
const TO_YUV = { out_color_matrix: 'bt709', out_range: 'tv' };
const FROM_420 = { ...FROM_YUV, in_h_chr_pos: 128, in_v_chr_pos: 128 };
const TO_420 = { ...TO_YUV, out_h_chr_pos: 128, out_v_chr_pos: 128 };

const scale = (options: Filter['options']): Filter => ({
  name: 'scale',
  options: { flags: `${SCALE_FLAGS}+full_chroma_int+full_chroma_inp`, ...options },
});

export function scaleTo({ width, height }: Size): Filter[] {
  return [scale({ w: width, h: height, ...FROM_420, ...TO_420 }), pixelFormat('yuv420p'), ...TAGS];
}

export function cropTo({ x, y, width, height }: Box): Filter {
  return { name: 'crop', options: { w: width, h: height, x, y } };
}

/** In 4:2:0 a colour sample covers two pixels each way, and ffmpeg silently rounds a box to fit them. */
export const splitsChroma = ({ x, y, width, height }: Box): boolean => [x, y, width, height].some((n) => n % 2 !== 0);

/** The smallest box of whole colour samples that holds this one. */
export function evenAround({ x, y, width, height }: Box): Box {
  const [left, top] = [x - (x % 2), y - (y % 2)];
  const even = (length: number) => length + (length % 2);
  return { x: left, y: top, width: even(x + width - left), height: even(y + height - top) };
}

/** The same box, measured from the corner of another. */
export const within = (outer: Box, box: Box): Box => ({ ...box, x: box.x - outer.x, y: box.y - outer.y });

export const TO_FULL_CHROMA: Filter[] = [scale({ ...FROM_420, ...TO_YUV }), pixelFormat('yuv444p')];
export const FROM_FULL_CHROMA: Filter[] = [scale({ ...FROM_YUV, ...TO_420 }), pixelFormat('yuv420p')];

export function scaleFullChromaTo({ width, height }: Size): Filter[] {
  return [scale({ w: width, h: height, ...FROM_YUV, ...TO_YUV }), pixelFormat('yuv444p')];
}

/** Each colour sample is the mean of its own four pixels, so nothing transparent further off tints it. */
export const FROM_RGBA: Filter[] = [
  scale({ flags: 'area+accurate_rnd+bitexact+full_chroma_inp', in_range: 'pc', ...TO_420 }),
  pixelFormat('yuva420p'),
  ...TAGS,
];

/** Runs filters on full-range planar RGB. */
export function inRgb(format: 'gbrp' | 'gbrp10le', filters: Filter[]): Filter[] {
  const there = [scale({ ...FROM_420, out_range: 'pc' }), pixelFormat(format)];
  return [...there, ...filters, scale({ in_range: 'pc', ...TO_420 }), pixelFormat('yuv420p'), ...TAGS];
}

/** Draws one version of the frame at `box` over another. */
export function layered(under: Filter[], over: Filter[], box: Box): Filter[] {
  const { x, y } = box;
  if (!splitsChroma(box)) return [{ name: 'overlay', options: { x, y, format: 'yuv420' }, branches: [under, over] }];
  const branches = [under, over].map((branch) => [...branch, ...TO_FULL_CHROMA]);
  return [{ name: 'overlay', options: { x, y, format: 'yuv444' }, branches }, ...FROM_FULL_CHROMA];
}
