import { type Analysers, checkNotBlank, type Media, type Range, type Span, type Ticks, type Timeline } from '#core';
import { createAnalysers } from './analysis/analysers.js';
import { analyzePicture, type PictureAnalysis } from './analysis/picture.js';
import { measureRangePeaks } from './analysis/range-peaks.js';
import { getRenderLufs } from './analysis/render-loudness.js';
import { analyzeSound, type SoundAnalysis } from './analysis/sound.js';
import type { Entry } from './cache/cache.js';
import { collect, findDamaged, purge } from './cache/eviction.js';
import { type ContextOptions, contextRunner, type RenderContext, urgently } from './context.js';
import { getBuild } from './ffmpeg/build.js';
import { type FrameFormat, renderFrame } from './output/frame-file.js';
import { drawPictureAt } from './output/picture-at.js';
import { render } from './output/render.js';
import type { Side } from './preview/bars.js';
import { layOutComparison } from './preview/compare.js';
import type { Drawing } from './preview/drawing.js';
import { paint } from './preview/paint.js';
import { layOutSheet, type SheetOptions } from './preview/sheet.js';
import { layOutWaveform } from './preview/waveform.js';
import { probe } from './source/probe.js';
import { type Counting, readCounting } from './source/timecode.js';
import { stillTools } from './still/render.js';
import type { Probed, ProbeRequest, Rendered, RenderOptions } from './types/requests.js';
import type { CreateExecutor } from './video/encode/executor.js';

export interface RendererOptions extends ContextOptions {
  /** What makes the chunks that the cache lacks; by default this machine. */
  executor?: CreateExecutor;
}

export interface Renderer {
  /** Finds out what the stored file is, by its content. */
  probe(request: ProbeRequest): Promise<Probed>;
  render(timeline: Timeline, options?: RenderOptions): Promise<Rendered>;
  /** One frame as a PNG. */
  frame(timeline: Timeline, tick: Ticks, options?: { signal?: AbortSignal }): Promise<{ path: string }>;
  /** One frame as a picture file to publish. */
  renderFrame(
    timeline: Timeline,
    options: { tick: Ticks; format: FrameFormat; signal?: AbortSignal },
  ): Promise<Rendered>;
  /** A contact sheet, as a PNG. */
  sheet(timeline: Timeline, options: SheetOptions & { signal?: AbortSignal }): Promise<{ path: string }>;
  waveform(timeline: Timeline, options: { range: Range; signal?: AbortSignal }): Promise<{ path: string }>;
  /** The highest level in each of `count` equal slices of a span. */
  peaks(timeline: Timeline, options: { span: Span; count: number; signal?: AbortSignal }): Promise<number[]>;
  /** A PNG of what differs between two timelines. */
  compare(a: Side, b: Side, options?: { signal?: AbortSignal }): Promise<{ path: string }>;
  /** Finds nothing in audio or a still. */
  analyzePicture(timeline: Timeline, options?: { signal?: AbortSignal }): Promise<PictureAnalysis>;
  /** Finds nothing where there is no sound. */
  analyzeSound(timeline: Timeline, options?: { signal?: AbortSignal }): Promise<SoundAnalysis>;
  /** The integrated loudness of a render that has sound, in LUFS. Null for silence. */
  lufs(timeline: Timeline, options: Pick<RenderOptions, 'format' | 'signal'>): Promise<number | null>;
  /** What edits measure with. */
  analysers(options?: Pick<RenderOptions, 'signal' | 'onProgress'>): Analysers;
  /** What a source's timecode calls its first tick, and whether it has exactly one frame for each. */
  counting(media: Media, options?: { signal?: AbortSignal }): Promise<Counting>;
  /** The versions of the tools that render this timeline. */
  tools(timeline: Timeline): Promise<Record<string, string>>;
  /** The paths of cached files whose content is not what was stored. */
  damaged(): Promise<string[]>;
  /** Removes all that was cached from a source, and gives the bytes freed. */
  purge(sha256: string): Promise<number>;
  /** Shrinks the cache to `maxBytes`, as far as files in use allow, and gives the bytes freed. */
  collect(maxBytes?: number): Promise<number>;
}

/** Touches neither the disk nor a process until it is called. */
export function createRenderer({ executor, ...options }: RendererOptions): Renderer {
  const withContext = contextRunner(options);
  const pinned = (signal: AbortSignal | undefined, make: (context: RenderContext) => Promise<Entry<unknown>>) =>
    withContext(signal, async (context) => {
      const entry = await make(context);
      context.cache.pinForUser(entry);
      return { path: entry.path };
    });
  const painted = (signal: AbortSignal | undefined, layOut: (context: RenderContext) => Promise<Drawing>) =>
    pinned(signal, async (context) => paint(await layOut(context), context));
  return {
    probe: (request) => withContext(request.signal, (context) => probe(request, context)),
    render: (timeline, how = {}) =>
      withContext(how.signal, (context) =>
        render(timeline, { ...how, executor }, how.urgent ? urgently(context) : context),
      ),
    frame: (timeline, tick, { signal } = {}) => pinned(signal, (context) => drawPictureAt(timeline, tick, context)),
    renderFrame: (timeline, { tick, format, signal }) =>
      withContext(signal, (context) => renderFrame(timeline, tick, format, context)),
    sheet: (timeline, how) => painted(how.signal, (context) => layOutSheet(timeline, how, context)),
    waveform: (timeline, { range, signal }) => painted(signal, (context) => layOutWaveform(timeline, range, context)),
    peaks: (timeline, { span, count, signal }) =>
      withContext(signal, (context) => measureRangePeaks(timeline, span, count, context)),
    compare: async (a, b, { signal } = {}) => {
      for (const { timeline } of [a, b]) checkNotBlank(timeline, 'compare');
      return painted(signal, (context) => layOutComparison(a, b, context));
    },
    analyzePicture: (timeline, { signal } = {}) => withContext(signal, (context) => analyzePicture(timeline, context)),
    analyzeSound: (timeline, { signal } = {}) => withContext(signal, (context) => analyzeSound(timeline, context)),
    lufs: (timeline, { format, signal }) => withContext(signal, (context) => getRenderLufs(timeline, format, context)),
    analysers: (options) => createAnalysers(withContext, options),
    counting: (media, { signal } = {}) => withContext(signal, (context) => readCounting(media, context)),
    tools: async ({ kind }) =>
      kind === 'image' ? stillTools() : { ffmpeg: (await withContext(undefined, getBuild)).version },
    damaged: () => findDamaged(options.cacheDir),
    purge: async (sha256) => purge(options.cacheDir, sha256),
    collect: async (maxBytes = options.cacheMaxBytes) => collect(options.cacheDir, maxBytes),
  };
}
