import { Ratio } from '#core';
import type { Entry, Recipe } from '../cache/cache.js';
import { ffmpegBuild, fingerprintOf, requireOf } from '../ffmpeg/build.js';
import { withoutBranches } from '../steps/branches.js';
import type { Workshop } from '../workshop.js';
import { batching } from './batch.js';
import { checkFrames } from './check.js';
import { CODECS } from './codecs.js';
import { type Command, chunkCommand } from './command.js';
import type { Copy } from './copy/plan.js';
import { identityOf } from './draw.js';
import type { Chunk, Encoding } from './plan.js';
import { readSampleTable } from './sample-table.js';

/** A chunk with its place in the cache. */
export interface KeyedChunk {
  chunk: Chunk;
  recipe: Recipe;
}

export const filtersIn = ({ graph }: Command): string[] =>
  withoutBranches(graph).flatMap(({ filters }) => filters.map(({ name }) => name));

/** Keys the chunks for this build, having named any encoder or filter that it lacks. */
export async function keyed(
  plan: readonly (Chunk | Copy)[],
  { codec }: Encoding,
  workshop: Workshop,
): Promise<(KeyedChunk | Copy)[]> {
  const { encoder, container } = CODECS[codec];
  const build = await fingerprintOf(workshop, { name: encoder, kind: 'video' });
  const filters = new Set<string>();
  const result = plan.map((chunk) => {
    if (chunk.method === 'copy') return chunk;
    const command = chunkCommand(chunk);
    for (const name of filtersIn(command)) filters.add(name);
    const inputs = { ...identityOf(chunk, command), build };
    return { chunk, recipe: { shelf: 'chunks', extension: container, inputs } };
  });
  requireOf(await ffmpegBuild(workshop), { filters: [...filters] });
  return result;
}

/** Gives a function from a chunk to its file: from the cache, or encoded on this machine and checked. */
export function chunkMaker(workshop: Workshop) {
  const draw = batching(workshop);
  return ({ chunk, recipe }: KeyedChunk, onFrames: (frames: number) => void): Promise<Entry<void>> => {
    const { source, window, encoding, frames } = chunk;
    const what = `The chunk from ${(window.from / Ratio.toNumber(source.rate)).toFixed(2)} s of the source`;
    return workshop.cache.obtain(recipe, (path) => {
      const check = () => checkFrames(what, readSampleTable(path), { ...encoding, frames });
      return draw({ scene: chunk, command: chunkCommand(chunk), path, check, onFrames });
    });
  };
}
