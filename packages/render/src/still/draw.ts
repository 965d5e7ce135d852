import type { Sharp } from 'sharp';
import { CutlogError, quote, type Size, type Step, type Timeline, throwIfAborted } from '#core';
import type { RenderContext } from '../context.js';
import { causeOf, openStill, type StillSource, stillSourceOf } from '../raster/decode.js';
import { decodeWhole, isWorthCaching } from '../raster/memory-cache.js';
import { drawPicture } from '../raster/picture.js';
import { fromRaster, toRaster } from '../raster/raster.js';
import { paintOf } from '../steps/in-place.js';
import { filterFor, isBuiltIn } from '../steps/index.js';
import { readStored } from '../steps/reader.js';
import type { Picture, StepFilter, StillContext } from '../types/filter.js';
import type { Raster } from '../types/raster.js';
import { REFRAMING, reframe } from './reframe.js';
import { drawnLarge } from './vector.js';

/** sharp does these in this order however they are chained, so in this order they can share one pass over the pixels. */
const ONE_PASS = ['crop', 'scale', 'pad'];
const NO_ROOM = ONE_PASS.length;

function painterOf({ type }: Step, { filters }: RenderContext): NonNullable<StepFilter['image']> {
  const filter = filterFor(type, filters);
  if (filter.image) return filter.image;
  throw new CutlogError('UNSUPPORTED', `The step ${quote(type)} cannot be drawn on a still`, {
    hint: 'Give its filter an `image` function, or revert the edit that added it',
  });
}

const readerOf = (context: RenderContext) => (sha256: string) => readStored(sha256, context);

/** All that the steps' results depend on, but for Cutlog's own code. */
export async function keysOf(steps: readonly Step[], original: Size, context: RenderContext): Promise<unknown[]> {
  const keys: unknown[] = [];
  let size = original;
  for (const step of steps) {
    const { imageKey } = filterFor(step.type, context.filters);
    const args = imageKey
      ? await imageKey(step.args, { size, read: readerOf(context), signal: context.signal })
      : step.args;
    // A user's code is part of the key, so mending a filter draws the still again.
    keys.push({ ...step, args, code: isBuiltIn(step.type) ? null : String(painterOf(step, context)) });
    size = step.geometry?.size ?? size;
  }
  return keys;
}

export function checkSize(drawn: Size, expected: Size): void {
  if (drawn.width === expected.width && drawn.height === expected.height) return;
  const text = ({ width, height }: Size) => `${width}x${height}`;
  throw new CutlogError('RENDER_FAILED', `The still should be ${text(expected)}, but was drawn at ${text(drawn)}`, {
    hint: 'A step that changes the size must say so in its `geometry`',
  });
}

/**
 * On a grey picture a coloured border would come out grey.
 * And sharp turns a photo after scaling it, which shifts it by a pixel if it was enlarged.
 */
function canShareDecoding({ ordinary, turned, size }: StillSource & { size: Size }, first: Step | undefined): boolean {
  const { width, height } = (first?.type === 'scale' && first.geometry?.size) || size;
  return ordinary === true && !(turned && (width > size.width || height > size.height));
}

/** A still's timeline as its file and the steps on it. */
export function stillOf({ clips: [clip] }: Timeline): { source: StillSource & { size: Size }; steps: Step[] } {
  if (!clip?.media.size) throw new TypeError('Only a still can be drawn as one');
  const source = { ...stillSourceOf(clip.media), size: clip.media.size };
  return { source, steps: clip.picture.map(({ step }) => step) };
}

export function drawingFailed(cause: unknown): never {
  if (cause instanceof CutlogError) throw cause;
  throw new CutlogError('RENDER_FAILED', `The still cannot be drawn: ${causeOf(cause)}`, {
    hint: '`cutlog verify` finds a damaged source; if it finds none, check the filters of your own edits',
    cause,
  });
}

/** A chain that gives the still with its steps done one after another. */
export async function drawStill(
  source: StillSource & { size: Size },
  steps: readonly Step[],
  context: RenderContext,
  deep = false,
): Promise<Sharp> {
  const { size, format } = source;
  const start = { size, deep, draw: (picture: Picture) => drawPicture(picture, context, deep) };
  // A crop needs the photo at its full size, just as the search for its border did a moment ago.
  if (deep || steps[0]?.type !== 'crop' || !isWorthCaching(source)) {
    const [image, canShare] = [await openStill(source, context), canShareDecoding(source, steps[0])];
    return drawSteps({ ...start, image, canShare }, format === 'svg' ? drawnLarge(steps, size) : steps, context);
  }
  const whole = await decodeWhole(source, context);
  const pixels = await reframe(whole, steps);
  const { width, height } = pixels ?? size;
  const [image, rest] = [await fromRaster(pixels ?? whole), pixels ? steps.slice(REFRAMING.length) : steps];
  return drawSteps({ ...start, image, pixels, size: { width, height }, canShare: true }, rest, context);
}

interface Start extends Omit<StillContext, 'read'> {
  image: Sharp;
  /** The pixels that `image` gives, while nothing has been added to its chain. Steps may change them. */
  pixels?: Raster;
  /** Whether the first step may join the chain as it is. */
  canShare: boolean;
}

export async function drawSteps(start: Start, steps: readonly Step[], context: RenderContext): Promise<Sharp> {
  const [{ deep, draw }, read] = [start, readerOf(context)];
  let { image, size, pixels } = start;
  let firstFree = start.canShare ? 0 : NO_ROOM;
  const takePixels = async () => {
    const raster = pixels ?? (await toRaster(image, deep));
    throwIfAborted(context.signal);
    checkSize(raster, size);
    return raster;
  };

  for (const step of steps) {
    const painter = painterOf(step, context);
    const [paint, stepContext] = [paintOf(painter), { size, read, draw, deep, signal: context.signal }];
    if (paint) {
      pixels = await takePixels();
      await paint(pixels, step.args, stepContext);
      [image, firstFree] = [await fromRaster(pixels), 0];
      continue;
    }
    const place = ONE_PASS.indexOf(step.type);
    if (place < firstFree) image = await fromRaster(await takePixels());
    image = await painter(image, step.args, stepContext);
    pixels = undefined;
    size = step.geometry?.size ?? size;
    firstFree = place < 0 ? NO_ROOM : place + 1;
  }
  return image;
}
