import { setImmediate as nextTurn } from 'node:timers/promises';
import { CutlogError } from '#core';
import type { RenderContext } from '../../context.js';
import { type Finished, runFfmpeg } from '../../ffmpeg/run.js';
import { withoutBranches } from '../../filtergraph/branches.js';
import { buildGraphText } from '../../filtergraph/text.js';
import { getPictureFile } from '../../raster/picture.js';
import { MEMORY_LIMIT, withMemory } from '../../runtime/memory.js';
import type { Pool } from '../../runtime/pool.js';
import type { Chain } from '../../types/filter.js';
import type { Chunk } from '../plan/plan.js';
import { canShare, planBatch } from './batch.js';
import { seekOptions } from './command.js';
import { type DrawTask, draw } from './draw.js';
import { PICTURE } from './graph.js';
import { batchBytes, encoderBytes } from './memory.js';

// The chunks of a batch share one process and its decoder.
// Each keeps its own filters and encoder, and so has the frames that it would have alone.

export interface ChunkDrawTask extends DrawTask {
  job: Chunk;
  check(finished: Finished): void;
}

interface Queued {
  task: ChunkDrawTask;
  settle(outcome: Promise<void>): void;
  /** Gives up its place in the pool's queue. */
  leaveQueue(): void;
}

const within = (place: number, label: string) => `chunk${place}_${label.replace(':', '_')}`;

function sharedGraph(input: string, tasks: readonly ChunkDrawTask[]): Chain[] {
  const split = { name: 'split', options: { outputs: tasks.length } };
  const own = tasks.flatMap(({ command }, place) =>
    withoutBranches(command.graph).map(({ inputs, filters, outputs }) => ({
      inputs: inputs?.map((label) => within(place, label)),
      filters,
      outputs: outputs?.map((label) => within(place, label)),
    })),
  );
  return [{ inputs: [input], filters: [split], outputs: tasks.map((_, place) => within(place, input)) }, ...own];
}

/** Gives whether ffmpeg printed no error. What a decoder makes of damage depends on where it started. */
async function drawTogether(first: ChunkDrawTask, tasks: ChunkDrawTask[], context: RenderContext): Promise<boolean> {
  const { job, command, onFrames } = first;
  const path = context.sourcePath(job.source.sha256);
  const inputs = [{ path, options: [...command.decode.flat(), ...seekOptions(job)] }];
  const outputs = tasks.map(({ path, command }, place) => ({
    path,
    options: command.encode.map((option) => (option === `[${PICTURE}]` ? `[${within(place, PICTURE)}]` : option)),
  }));
  try {
    const graph = await buildGraphText(sharedGraph(`0:${job.source.stream}`, tasks), context, getPictureFile);
    const how = { signal: context.signal, onProgress: ({ frames }: { frames: number }) => onFrames?.(frames) };
    const bytes = batchBytes([job, ...tasks.slice(1).map((task) => task.job)]);
    const finished = await withMemory(bytes, () => runFfmpeg({ inputs, graph, outputs }, how), how);
    if (finished.messages.length > 0) return false;
    for (const { check } of tasks) check(finished);
    return true;
  } catch (error) {
    if (error instanceof CutlogError && error.code === 'ABORTED') throw error;
    // Drawn alone, the chunk at fault says what is wrong.
    return false;
  }
}

/** Gives a function like `draw`, which draws chunks that wait at the same time together where it can. */
export function createBatcher(context: RenderContext): (task: ChunkDrawTask) => Promise<void> {
  const { jobs } = context.pool;
  const inTurn: Pool = { jobs, run: (task) => task() };
  const waiting: Queued[] = [];
  let sharing = true;

  /** Gives whether it was still waiting. */
  function take(queued: Queued): boolean {
    const place = waiting.indexOf(queued);
    return place >= 0 && waiting.splice(place, 1).length > 0;
  }

  function takeBatch(first: Queued): Queued[] {
    const byChunk = new Map(waiting.map((queued) => [queued.task.job, queued]));
    const [, ...others] = planBatch(first.task.job, [...byChunk.keys()], jobs, MEMORY_LIMIT);
    return [first, ...others.flatMap((chunk) => byChunk.get(chunk) ?? []).filter(take)];
  }

  async function work(queued: Queued): Promise<void> {
    if (!take(queued)) return;
    const batch = sharing ? takeBatch(queued) : [queued];
    for (const { leaveQueue } of batch) leaveQueue();
    const tasks = batch.map(({ task }) => task);
    const together = Promise.resolve(batch.length > 1 ? drawTogether(queued.task, tasks, context) : undefined);
    for (const { task, settle } of batch) {
      const outcome = together.then((drawn) => {
        if (drawn === false) sharing = false;
        return drawn ? undefined : draw(task, { ...context, pool: inTurn });
      });
      settle(outcome);
      await Promise.allSettled([outcome]);
    }
  }

  return async (given) => {
    const task = { ...given, encoderBytes: encoderBytes(given.job) };
    if (!canShare(task.job)) return draw(task, context);
    // The files that a graph names are made first, because a task must not wait for another.
    await buildGraphText(task.command.graph, context, getPictureFile);
    return new Promise((settle) => {
      const taken = new AbortController();
      const queued = { task, settle, leaveQueue: () => taken.abort() };
      waiting.push(queued);
      nextTurn()
        .then(() => context.pool.run(() => work(queued), { signal: taken.signal }))
        .catch((error) => take(queued) && settle(Promise.reject(error)));
    });
  };
}
