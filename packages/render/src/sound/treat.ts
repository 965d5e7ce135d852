import { stat } from 'node:fs/promises';
import { CutlogError, quote, type Step } from '#core';
import { graphText } from '../ffmpeg/graph.js';
import { runFfmpeg } from '../ffmpeg/run.js';
import type { Filter } from '../steps/filter.js';
import { filterFor } from '../steps/index.js';
import type { Workshop } from '../workshop.js';
import { assembled, blocksOf } from './assemble.js';
import {
  bytesOf,
  bytesPerSample,
  conformTo,
  type Raw,
  type Reader,
  rawInput,
  rawOutput,
  readRaw,
  type Samples,
} from './pcm.js';
import type { Passage } from './plan.js';
import type { Shape, SoundSource } from './track.js';

/** What the passages of one render are made from. */
export interface Stock {
  raw: Raw;
  build: string;
  sources: readonly SoundSource[];
  readers: readonly Reader[];
}

const VERSION = 1;
/** A filter may hold back a few samples. One that loses more has changed the timing. */
const SHORTFALL_SECONDS = 0.05;

export async function soundFilters(steps: readonly Step[], { sampleRate, channels }: Shape, workshop: Workshop) {
  const drawn = steps.map(({ type, args }) => {
    const filter = filterFor(type, workshop.filters);
    if (filter.audio) return filter.audio(args, { sampleRate, channels });
    throw new CutlogError('UNSUPPORTED', `The edit ${quote(type)} has no filter for sound`, {
      hint: 'Give its definition a `filter.audio`, or revert to a record before it',
    });
  });
  return (await Promise.all(drawn)).flat();
}

async function checkLength(path: string, length: number, { steps }: Passage<Filter>, raw: Raw): Promise<void> {
  const got = (await stat(path)).size / bytesPerSample(raw);
  if (length - got <= SHORTFALL_SECONDS * raw.sampleRate) return;
  const names = steps.map(({ name }) => name).join(', ');
  throw new CutlogError('RENDER_FAILED', `The sound filters (${names}) gave ${got} samples instead of ${length}`, {
    hint: 'A step must keep the length of its sound',
  });
}

/** A passage's samples. One with filters costs one process however many cuts it holds, and is cached. */
export async function treated(passage: Passage<Filter>, stock: Stock, workshop: Workshop): Promise<Iterable<Samples>> {
  const { raw, build, sources, readers } = stock;
  const plain = () => assembled(passage.runs, readers, raw);
  if (passage.steps.length === 0) return plain();

  const length = passage.runs.reduce((sum, run) => sum + run.length, 0);
  const filters = [...passage.steps, ...conformTo(raw), { name: 'atrim', options: { end_sample: length } }];
  const runs = passage.runs.map((run) => ({ ...run, source: run.source === null ? null : sources[run.source] }));
  const recipe = { shelf: 'passages', extension: 'pcm', inputs: { version: VERSION, build, filters, runs } };
  const { path } = await workshop.cache.obtain(recipe, async (draft) => {
    const job = {
      inputs: [{ stream: bytesOf(plain(), raw), options: rawInput(raw) }],
      graph: await graphText([{ inputs: ['0:a'], filters }], workshop),
      outputs: [{ path: draft, options: ['-xerror', ...rawOutput(raw)] }],
    };
    await workshop.pool.run(() => runFfmpeg(job, workshop), { urgent: true });
    await checkLength(draft, length, passage, raw);
  });
  return blocksOf((from, count) => readRaw(path, raw, from, count), 0, length);
}
