import { throwIfAborted } from '#core';

export interface Pool {
  readonly jobs: number;
  /**
   * Runs the task once fewer than `jobs` others are running. An urgent one goes to the front of the queue.
   * A light one needs little memory, and leaves its core idle while it waits for the main thread, so more may run.
   * A task must not wait for another task, which may never get its turn.
   */
  run<Result>(
    task: () => Promise<Result>,
    options?: { urgent?: boolean; light?: boolean; signal?: AbortSignal },
  ): Promise<Result>;
}

/** sharp works in libuv's threads, so more light tasks than this would only wait there. */
const LIBUV_THREADS = 4;

/**
 * On two cores, three tasks finish sooner all at once than as two and then one.
 * So up to `spare` more run beside the others, when that leaves none waiting.
 */
export function createPool(jobs: number, spare = 0): Pool {
  /** Each holds what starts a task, and whether that is light. */
  const waiting = new Map<() => void, boolean>();
  const waitingUrgently: typeof waiting = new Map();
  const lightRoom = Math.min(jobs + 2 * spare, LIBUV_THREADS);
  let running = 0;

  /** Resolves to whether a turn came before the signal did. */
  function turn(queue: typeof waiting, light: boolean, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const leave = () => {
        queue.delete(start);
        resolve(false);
      };
      const start = () => {
        running++;
        queue.delete(start);
        signal?.removeEventListener('abort', leave);
        resolve(true);
      };
      queue.set(start, light);
      signal?.addEventListener('abort', leave, { once: true });
      // Whether it is among the last shows only when those that come with it have joined the queue.
      if (spare > 0) setImmediate(admit);
    });
  }

  function admit(): void {
    const room = running + waitingUrgently.size + waiting.size <= jobs + spare ? jobs + spare : jobs;
    for (const queue of [waitingUrgently, waiting]) {
      for (const [start, light] of queue) {
        if (running >= (light ? Math.max(room, lightRoom) : room)) return;
        start();
      }
    }
  }

  return {
    jobs,
    async run(task, { urgent = false, light = false, signal } = {}) {
      throwIfAborted(signal);
      const free = running < jobs;
      if (free) running++;
      const hasTurn = free || (await turn(urgent ? waitingUrgently : waiting, light, signal));
      try {
        throwIfAborted(signal);
        return await task();
      } finally {
        if (hasTurn) running--;
        admit();
      }
    },
  };
}

/** Maps a few items at a time, so that thousands of chunks do not each hold a cache lock while they wait. */
export async function mapConcurrently<Item, Result>(
  concurrency: number,
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
) {
  const queue = items.entries();
  const results: Result[] = [];
  const worker = async () => {
    for (const [position, item] of queue) results[position] = await work(item);
  };
  await Promise.all(Array.from({ length: concurrency }, worker));
  return results;
}
