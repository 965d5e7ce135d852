import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { tempPath } from '../fixtures/index.mjs';
import { node } from './node.mjs';

const SAMPLE_MS = 200;

/** The memory that all processes below this one hold, in bytes. */
async function memoryBelow() {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const below = (id) => rows.reduce((sum, [pid, parent, kB]) => (parent === id ? sum + kB + below(pid) : sum), 0);
  return 1024 * below(process.pid);
}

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
