import { CutlogError, outputOf, type Ticks, type Timeline } from '#core';
import { instrumentsIn } from './analysis/instruments.js';
import type { Entry } from './cache/cache.js';
import { collect, damaged } from './cache/upkeep.js';
import { ffmpegBuild } from './ffmpeg/build.js';
import { drawFrame } from './picture/frame.js';
import { probe } from './probe/probe.js';
import { render } from './render.js';
import type { Renderer, RendererOptions } from './renderer.js';
import { renderStill, stillTools } from './stills/render.js';
import { type Workshop, workshops } from './workshop.js';

function pictureAt(timeline: Timeline, tick: Ticks, workshop: Workshop): Promise<Entry<unknown>> {
  if (timeline.kind === 'image') return renderStill(timeline, outputOf(timeline, 'png'), workshop);
  if (timeline.canvas) return drawFrame(timeline, timeline.canvas, tick, workshop);
  throw new CutlogError('UNSUPPORTED', 'Audio has no frame to show', { hint: 'Use `render` to hear it' });
}

/** Touches neither the disk nor a process until it is called. */
export function createRenderer(options: RendererOptions): Renderer {
  const inWorkshop = workshops(options);
  return {
    probe: (request) => inWorkshop(request.signal, (workshop) => probe(request, workshop)),
    render: (timeline, how = {}) => inWorkshop(how.signal, (workshop) => render(timeline, how, workshop)),
    frame: (timeline, tick, { signal } = {}) =>
      inWorkshop(signal, async (workshop) => {
        const entry = await pictureAt(timeline, tick, workshop);
        workshop.cache.lend(entry);
        return { path: entry.path };
      }),
    instruments: ({ signal } = {}) => instrumentsIn(inWorkshop, signal),
    tools: async ({ kind }) =>
      kind === 'image' ? stillTools() : { ffmpeg: (await inWorkshop(undefined, ffmpegBuild)).version },
    damaged: () => damaged(options.cacheDir),
    collect: async (maxBytes = options.cacheMaxBytes) => collect(options.cacheDir, maxBytes),
  };
}
