import {
  type Applied,
  type Box,
  type Clip,
  CutlogError,
  canonical,
  isObject,
  layerOf,
  progressOf,
  Ratio,
  type Size,
  type Step,
  shownOf,
} from '#core';
import type { RenderContext } from '../../context.js';
import { storedFilesIn } from '../../filtergraph/branches.js';
import { isStandard, STANDARD } from '../../filtergraph/working-format.js';
import { clipped } from '../../raster/picture.js';
import { type Source, sourceOf } from '../../source/video/conform.js';
import { getPacketIndex } from '../../source/video/packet-index.js';
import { filterFor, takesAnyFormat } from '../../steps/index.js';
import { readStored } from '../../steps/reader.js';
import { converted } from '../../steps/yuv.js';
import type { WorkingFormat } from '../../types/colour.js';
import type { Filter, VideoContext } from '../../types/filter.js';
import { formatForStep, keepingAlpha } from './alpha.js';
import { effectOf } from './effects.js';
import { withStillInFullSize } from './full-size.js';
import { gridOf } from './grid.js';
import { movingOf } from './moving.js';
import { type FilterChain, type IndexedSource, type Motion, type ResolvedClip, type Stage, slice } from './pieces.js';
import { posesOf } from './poses.js';
import { reversedGrid } from './reversed.js';
import { rgbaFilters } from './rgba.js';
import { fitInto, indexStillFrame, stillFrameFit, stillFrameOf } from './still-frame.js';

export async function indexSource(source: Source, rgba: boolean, context: RenderContext): Promise<IndexedSource> {
  const index = await getPacketIndex(source, context);
  const grid = gridOf(index.gops, source);
  return {
    source: rgba ? { ...source, rgba } : source,
    index,
    grid: source.reversed ? reversedGrid(grid, source) : grid,
  };
}

/** What steps draw on. Frames that are `rgba` keep their transparency. */
interface Frames {
  rgba: boolean;
  working: WorkingFormat;
}

type Filters = Omit<FilterChain, 'stages'>;

async function filtersOf(step: Step, stepContext: VideoContext, context: RenderContext): Promise<Filter[]> {
  const { size, format: working } = stepContext;
  if (step.type === 'fit') return fitInto(step.geometry?.size ?? size, size, working);
  const filter = filterFor(step.type, context.filters);
  if (!filter.video) {
    throw new CutlogError('UNSUPPORTED', `The step ${step.type} cannot be drawn on video`, {
      hint: 'Give its filter a `video` function, or revert the edit that added it',
    });
  }
  const format = takesAnyFormat(step.type, context.filters) ? working : STANDARD;
  const own = await filter.video(step.args, { ...stepContext, format });
  return own.length > 0 ? [...converted(working, format), ...own, ...converted(format, working)] : own;
}

async function chainOfStep(
  step: Step,
  size: Size,
  { rgba, working }: Frames,
  context: RenderContext,
): Promise<Filters> {
  const after = step.geometry?.size ?? size;
  if (rgba && step.type === 'fit') return { filters: fitInto(after, size, 'rgba'), reads: [], size: after };
  const reads: string[] = [];
  const read = (sha256: string) => {
    reads.push(sha256);
    return readStored(sha256, context);
  };
  const stepContext = { size, read, format: formatForStep(step, working), signal: context.signal };
  if (step.keys) {
    const moving = await movingOf(step, stepContext);
    const content = moving.stamp?.content;
    return {
      filters: [moving],
      reads: [...reads.sort(), ...(content && 'sha256' in content ? [content.sha256] : [])],
      size: after,
    };
  }
  const usual = keepingAlpha(step, working, await filtersOf(step, stepContext, context));
  const filters = rgba ? rgbaFilters(step, usual) : usual;
  return { filters, reads: [...reads.sort(), ...storedFilesIn(filters)], size: after };
}

const keys = new WeakMap<object, string>();

/** Steps outlive a render, and an hour of captions has thousands, so each is written out once. */
function keyOf(value: unknown): string {
  if (!isObject(value)) return canonical(value);
  const key = keys.get(value) ?? canonical(value);
  keys.set(value, key);
  return key;
}

/** Computes each value once, so that what is equal is also one object. */
function once<Value>() {
  const known = new Map<string, Value>();
  return (inputs: readonly unknown[], compute: () => Value): Value => {
    const key = inputs.map(keyOf).join();
    const value = known.get(key) ?? compute();
    known.set(key, value);
    return value;
  };
}

/** Gives a function from steps, and the frame that the first receives, to their filter chain. */
export function filterChainBuilder(context: RenderContext, frames: Frames) {
  const [steps, chains] = [once<Promise<Filters>>(), once<Promise<FilterChain>>()];

  async function chainOf(stages: Stage[], original: Size): Promise<FilterChain> {
    let chain: Filters = { filters: [], reads: [], size: original };
    for (const { step, moves } of stages) {
      const { filters, reads, size } = chain;
      const next =
        moves && !step.keys
          ? { filters: [effectOf(step, size)], reads: [], size }
          : await steps([step, size], () => chainOfStep(step, size, frames, context));
      chain = { filters: [...filters, ...next.filters], reads: [...reads, ...next.reads], size: next.size };
    }
    return { ...chain, stages };
  }

  return (stages: Stage[], size: Size) =>
    chains([size, ...stages.flatMap(({ step, moves }) => [step, moves])], () => chainOf(stages, size));
}

const moves = ({ progress, layer }: Applied) => progress !== undefined || layer !== undefined;

/** The steps without any moving overlay of which nothing would be seen. */
function withoutUnseenOverlays(picture: readonly Applied[], original: Size): Applied[] {
  let size = original;
  return picture.filter(({ step, layer }) => {
    size = step.geometry?.size ?? size;
    return !layer || step.keys || step.type !== 'overlay' || clipped(step.args as Partial<Box> as Box, size);
  });
}

/** Looks up all that planning needs to know about the clips that play: their sources' packets and their filters. */
export async function resolveClips(
  clips: readonly Clip[],
  context: RenderContext,
  { rgba = false, working = STANDARD }: Partial<Frames> = {},
): Promise<ResolvedClip[]> {
  const [indexedSources, chainOf] = [once<Promise<IndexedSource>>(), filterChainBuilder(context, { rgba, working })];

  /** The clip as video: a still or a sound becomes a still frame, with a tick for each frame. */
  async function asVideo(clip: Clip, isRgba: boolean) {
    const { media, picture, at, perTick } = clip;
    const fit = stillFrameFit(clip);
    if (fit < 0) {
      const source = sourceOf(media);
      return { indexed: await indexedSources([source, isRgba], () => indexSource(source, isRgba, context)), ...clip };
    }
    const stillFrame = await stillFrameOf(clip, fit, context);
    const length = Ratio.ceil(Ratio.div([media.length, 1], perTick));
    const indexed = await indexedSources([stillFrame.key, length, isRgba], async () => {
      const { source, ...rest } = indexStillFrame(stillFrame, length);
      return { source: isRgba ? { ...source, rgba: true } : source, ...rest };
    });
    // Black is drawn at the full size, and is left with nothing to fit.
    const rest = picture.slice(stillFrame.still ? fit : fit + 1);
    return {
      indexed,
      picture: rest,
      at: Ratio.of(Math.max(0, Ratio.floor(Ratio.div(at, perTick)))),
      perTick: Ratio.ONE,
    };
  }

  async function motionOf(clip: Clip, { step, progress, layer }: Applied): Promise<Motion> {
    const clock = progress && { progress: progressOf(clip, progress) };
    if (!layer) return { ...clock };
    // A layer that runs past its source holds its last frame, so where the clip was split cannot move it.
    const at = Ratio.max(progressOf(clip, layer.position).at, Ratio.ZERO);
    const other = { ...layerOf(clip, layer), at };
    // RGBA frames are 8-bit SDR, so over any others an opaque video stays in the working format.
    const isRgba = rgba || (step.type === 'overlay' && (isStandard(working) || other.media.hasAlpha));
    return { ...clock, layer: await resolveClip(other, isRgba) };
  }

  async function resolveClip(host: Clip, isRgba: boolean): Promise<ResolvedClip> {
    const clip = withStillInFullSize(shownOf(host));
    const { indexed, picture: all, at, perTick } = await asVideo(clip, isRgba);
    const { size } = indexed.source;
    const picture = withoutUnseenOverlays(all, size);
    const stages = picture.map((applied) => ({ step: applied.step, moves: moves(applied) }));
    const chain = await chainOf(stages, size);
    const motions = await Promise.all(picture.filter(moves).map((applied) => motionOf(clip, applied)));
    const { length } = clip;
    return { indexed, piece: slice({ at, perTick, length, chain, ...(motions.length > 0 && { motions }) }, 0, length) };
  }

  const resolvedClips: ResolvedClip[] = [];
  for (const clip of clips.filter(({ hidden }) => !hidden).map(shownOf)) {
    for (const { start, end, picture } of posesOf(clip)) {
      const { indexed, piece } = await resolveClip({ ...clip, picture }, rgba);
      resolvedClips.push({ indexed, piece: slice(piece, start, end) });
    }
  }
  return resolvedClips;
}
