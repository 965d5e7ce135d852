import { setTimeout as sleep } from 'node:timers/promises';
import { tempPath } from '../fixtures/index.mjs';
import { node } from './node.mjs';
import { processesBelow, SAMPLE_MS } from './processes.mjs';

const memoryBelow = async () => (await processesBelow()).reduce((sum, { bytes }) => sum + bytes, 0);

/**
 * Exports a batch from a new process. Gives the peak memory of Node, and of Node and ffmpeg together.
 * `machine` is the `{ cores, bytes }` that Node reports there, in place of the true ones.
 */
export async function exportWatched(batch, machine) {
  const job = { folder: tempPath('bench.cutlog'), batch, path: tempPath('out.mp4'), machine };
  let [peak, isDone] = [0, false];
  const exported = node(new URL('./export-alone.mjs', import.meta.url), JSON.stringify(job)).finally(() => {
    isDone = true;
  });
  const watch = async () => {
    for (; !isDone; await sleep(SAMPLE_MS)) peak = Math.max(peak, await memoryBelow());
  };
  const [printed] = await Promise.all([exported, watch()]);
  return { folder: job.folder, path: job.path, nodeMb: Number(printed) / 1e6, allMb: peak / 1e6 };
}
