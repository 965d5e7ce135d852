import { instrumentsIn } from './analysis/instruments.js';
import { analyzePicture } from './analysis/picture.js';
import { analyzeSound } from './analysis/sound.js';
import type { Entry } from './cache/cache.js';
import { collect, damaged, purge } from './cache/upkeep.js';
import { ffmpegBuild } from './ffmpeg/build.js';
import { pictureAt } from './picture-at.js';
import { probe } from './probe/probe.js';
import { countingOf } from './probe/timecode.js';
import { render } from './render.js';
import type { Renderer, RendererOptions } from './renderer.js';
import type { Board } from './seeing/board.js';
import { comparison } from './seeing/compare.js';
import { paint } from './seeing/paint.js';
import { sheet } from './seeing/sheet.js';
import { waveform } from './seeing/waveform.js';
import { stillTools } from './stills/render.js';
import { type Workshop, workshops } from './workshop.js';

/** Touches neither the disk nor a process until it is called. */
export function createRenderer(options: RendererOptions): Renderer {
  const inWorkshop = workshops(options);
  const lent = (signal: AbortSignal | undefined, make: (workshop: Workshop) => Promise<Entry<unknown>>) =>
    inWorkshop(signal, async (workshop) => {
      const entry = await make(workshop);
      workshop.cache.lend(entry);
      return { path: entry.path };
    });
  const painted = (signal: AbortSignal | undefined, layOut: (workshop: Workshop) => Promise<Board>) =>
    lent(signal, async (workshop) => paint(await layOut(workshop), workshop));
  return {
    probe: (request) => inWorkshop(request.signal, (workshop) => probe(request, workshop)),
    render: (timeline, how = {}) => inWorkshop(how.signal, (workshop) => render(timeline, how, workshop)),
    frame: (timeline, tick, { signal } = {}) => lent(signal, (workshop) => pictureAt(timeline, tick, workshop)),
    sheet: (timeline, how) => painted(how.signal, (workshop) => sheet(timeline, how, workshop)),
    waveform: (timeline, { range, signal }) => painted(signal, (workshop) => waveform(timeline, range, workshop)),
    compare: (a, b, { signal } = {}) => painted(signal, (workshop) => comparison(a, b, workshop)),
    analyzePicture: (timeline, { signal } = {}) => inWorkshop(signal, (workshop) => analyzePicture(timeline, workshop)),
    analyzeSound: (timeline, { signal } = {}) => inWorkshop(signal, (workshop) => analyzeSound(timeline, workshop)),
    instruments: ({ signal } = {}) => instrumentsIn(inWorkshop, signal),
    counting: (media, { signal } = {}) => inWorkshop(signal, (workshop) => countingOf(media, workshop)),
    tools: async ({ kind }) =>
      kind === 'image' ? stillTools() : { ffmpeg: (await inWorkshop(undefined, ffmpegBuild)).version },
    damaged: () => damaged(options.cacheDir),
    purge: async (sha256) => purge(options.cacheDir, sha256),
    collect: async (maxBytes = options.cacheMaxBytes) => collect(options.cacheDir, maxBytes),
  };
}
