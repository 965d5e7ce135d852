import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

export const SAMPLE_MS = 200;
const QUIET_MS = 1000;

/** All processes below this one, as `{ bytes, isBusy }`. */
export async function processesBelow() {
  const listing = promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=,stat=']);
  const rows = (await listing).stdout
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([pid]) => Number(pid) !== listing.child.pid);
  const below = (id) =>
    rows
      .filter(([, parent]) => parent === id)
      .flatMap(([pid, , kB, state]) => [{ bytes: 1024 * kB, isBusy: /^[RD]/.test(state) }, ...below(pid)]);
  return below(String(process.pid));
}

/** Waits until no process below this one has worked for a second. */
export async function untilIdle() {
  for (let quietMs = 0; quietMs < QUIET_MS; await sleep(SAMPLE_MS)) {
    const processes = await processesBelow();
    // Only a main thread's state is listed, and ffmpeg's may sleep while others work. So a second process counts as work.
    quietMs = processes.length > 1 || processes[0]?.isBusy ? 0 : quietMs + SAMPLE_MS;
  }
}
