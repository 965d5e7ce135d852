import { writeFile } from 'node:fs/promises';
import type { Sharp } from 'sharp';
import type { Output, Size, Step, Timeline } from '#core';
import type { Entry } from '../cache/cache.js';
import type { RenderContext } from '../context.js';
import type { StillSource } from '../raster/decode.js';
import { isWorthCaching } from '../raster/memory-cache.js';
import { loadSharp, restartChain } from '../raster/raster.js';
import { opaque } from '../steps/background.js';
import { isBuiltIn } from '../steps/index.js';
import { checkSize, drawingFailed, drawStill, keysOf, stillOf } from './draw.js';
import { type Encoded, type Encoder, encoderFor, encodeStill } from './encode.js';
import { type Extras, readExtras, USUAL_DENSITY } from './extras.js';

/** Raise it when the same steps come to give other pixels. */
const VERSION = 2;
const WHITE = '#ffffffff';

/** All that decides a still's bytes, but for the code that draws it. */
interface Plan extends Pick<Output, 'format' | 'maxBytes' | 'metadata'> {
  source: StillSource & { size: Size };
  steps: Step[];
  quality: number;
  hdr: boolean;
  /** The colour behind transparent pixels, where there may be some and the format cannot keep them. */
  flattenOn: string | null;
}

function backingFor(hasAlpha: boolean, steps: readonly Step[]): string | null {
  const borders = steps.filter(({ type }) => type === 'pad').map(({ args }) => String(args.background));
  const transparent = hasAlpha || borders.some((colour) => !colour.endsWith('ff'));
  return transparent || steps.some(({ type }) => !isBuiltIn(type)) ? (borders.at(-1) ?? WHITE) : null;
}

function planOf(timeline: Timeline, { format, image, maxBytes, metadata }: Output): Plan {
  if (!image) throw new TypeError('Only a still can be rendered as one');
  const { source, steps } = stillOf(timeline);
  const hasAlpha = timeline.clips.some(({ media }) => media.hasAlpha);
  const flattenOn = format === 'jpeg' ? backingFor(hasAlpha, steps) : null;
  return { source, steps, format, quality: image.quality, hdr: image.hdr ?? true, maxBytes, metadata, flattenOn };
}

async function drawForEncoding(plan: Plan, extras: Extras, context: RenderContext): Promise<Sharp> {
  const [{ source, steps, format, flattenOn, maxBytes }, { deep, metadata, attach }] = [plan, extras];
  const drawn = await drawStill(source, steps, context, deep);
  const leaksDensity = extras.hasDensity && format === 'png';
  if (flattenOn === null && maxBytes === null && !metadata && !leaksDensity) {
    return deep ? drawn.toColourspace('rgb16') : drawn;
  }

  // Bare pixels carry none of the source's metadata, and can be encoded again without being drawn again.
  const image = await restartChain(drawn, deep);
  if (flattenOn !== null) {
    const [r, g, b] = opaque(flattenOn);
    image.flatten({ background: { r, g, b } });
  }
  if (metadata) {
    const { writeMetadata } = await import('./metadata/write.js');
    writeMetadata(image, attach ? { ...metadata, xmp: {} } : metadata, metadata.density ?? USUAL_DENSITY);
  }
  return image;
}

async function drawAndEncode(
  plan: Plan,
  encoder: Encoder,
  context: RenderContext,
): Promise<Encoded & { warnings: string[] }> {
  const extras = await readExtras(plan, context);
  const { attach, metadata, warnings } = extras;
  const complete = attach && ((photo: Buffer, quality: number) => attach(photo, quality, metadata?.xmp ?? {}));
  const image = await drawForEncoding(plan, extras, context);
  return { ...(await encodeStill(image, encoder, { ...plan, complete }, context.signal)), warnings };
}

/** The versions of the tools that draw stills. */
export async function stillTools(): Promise<Record<string, string>> {
  const { sharp = 'unknown', vips } = (await loadSharp()).versions;
  return { sharp, libvips: vips };
}

/** The entry's note holds the warnings, if there are any. */
export async function renderStill(
  timeline: Timeline,
  output: Output,
  context: RenderContext,
): Promise<Entry<string[] | undefined>> {
  const plan = planOf(timeline, output);
  const canvas = timeline.canvas ?? plan.source.size;
  const encoder = encoderFor(plan.format, canvas);
  const steps = await keysOf(plan.steps, plan.source.size, context).catch(drawingFailed);
  const inputs = { version: VERSION, tools: await stillTools(), plan: { ...plan, steps } };
  const light = isWorthCaching(plan.source) && isWorthCaching({ ...plan.source, size: canvas });

  return context.cache.getOrCreate({ kind: 'stills', extension: plan.format, inputs }, async (path) => {
    const { data, info, warnings } = await context.pool
      .run(() => drawAndEncode(plan, encoder, context), { light })
      .catch(drawingFailed);
    checkSize(info, canvas);
    await writeFile(path, data);
    return warnings.length > 0 ? warnings : undefined;
  });
}
