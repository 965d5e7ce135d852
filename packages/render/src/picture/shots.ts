import { type Applied, type Clip, CutlogError, canonical, type Size, type Step } from '#core';
import { type Source, sourceOf } from '../probe/conform.js';
import { packetIndex } from '../probe/packet-index.js';
import { storedFilesIn } from '../steps/branches.js';
import { filterFor } from '../steps/index.js';
import { readStored } from '../steps/reader.js';
import type { Workshop } from '../workshop.js';
import { gridOf } from './grid.js';
import { type Look, slice } from './pieces.js';
import type { Footage, Shot } from './plan.js';

async function footageOf(source: Source, workshop: Workshop): Promise<Footage> {
  const index = await packetIndex(source, workshop);
  return { source, index, grid: gridOf(index.gops, source) };
}

async function lookOfStep(step: Step, size: Size, workshop: Workshop): Promise<Look> {
  const filter = filterFor(step.type, workshop.filters);
  if (!filter.video) {
    throw new CutlogError('UNSUPPORTED', `The step ${step.type} cannot be drawn on video`, {
      hint: 'Give its filter a `video` function, or revert the edit that added it',
    });
  }
  const reads: string[] = [];
  const read = (sha256: string) => {
    reads.push(sha256);
    return readStored(sha256, workshop);
  };
  const filters = await filter.video(step.args, { size, read });
  return { filters, reads: [...reads.sort(), ...storedFilesIn(filters)], size: step.geometry?.size ?? size };
}

/** Computes each value once, so that what is equal is also one object. */
function once<Value>() {
  const known = new Map<string, Value>();
  return (inputs: unknown, compute: () => Value): Value => {
    const key = canonical(inputs);
    const value = known.get(key) ?? compute();
    known.set(key, value);
    return value;
  };
}

/** Looks up all that planning needs to know about the clips that play: their sources' packets and their filters. */
export async function shotsOf(clips: readonly Clip[], workshop: Workshop): Promise<Shot[]> {
  const [footages, steps, looks] = [once<Promise<Footage>>(), once<Promise<Look>>(), once<Promise<Look>>()];

  async function lookOf(picture: readonly Applied[], original: Size): Promise<Look> {
    let look: Look = { filters: [], reads: [], size: original };
    for (const { step } of picture) {
      const { filters, reads, size } = look;
      const next = await steps([step, size], () => lookOfStep(step, size, workshop));
      look = { filters: [...filters, ...next.filters], reads: [...reads, ...next.reads], size: next.size };
    }
    return look;
  }

  const shots: Shot[] = [];
  for (const { hidden, media, picture, at, perTick, length } of clips) {
    if (hidden) continue;
    const source = sourceOf(media);
    const footage = await footages(source, () => footageOf(source, workshop));
    const { size } = source;
    const look = await looks([size, picture.map(({ step }) => step)], () => lookOf(picture, size));
    shots.push({ footage, piece: slice({ at, perTick, length, look }, 0, length) });
  }
  return shots;
}
