import { throwIfAborted } from '#core';

export interface Pool {
  readonly jobs: number;
  /**
   * Runs the task once fewer than `jobs` others are running. An urgent one goes to the front of the queue.
   * A task must not wait for another task, which may never get its turn.
   */
  run<Result>(task: () => Promise<Result>, options?: { urgent?: boolean; signal?: AbortSignal }): Promise<Result>;
}

export function createPool(jobs: number): Pool {
  const waiting = new Set<() => void>();
  const waitingUrgently = new Set<() => void>();
  let running = 0;

  /** Resolves to whether a turn came before the signal did. */
  function turn(queue: Set<() => void>, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const leave = () => {
        queue.delete(start);
        resolve(false);
      };
      const start = () => {
        queue.delete(start);
        signal?.removeEventListener('abort', leave);
        resolve(true);
      };
      queue.add(start);
      signal?.addEventListener('abort', leave, { once: true });
    });
  }

  function passTurnOn(): void {
    const [next] = waitingUrgently.size > 0 ? waitingUrgently : waiting;
    if (next) next();
    else running--;
  }

  return {
    jobs,
    async run(task, { urgent = false, signal } = {}) {
      throwIfAborted(signal);
      const free = running < jobs;
      if (free) running++;
      const hasTurn = free || (await turn(urgent ? waitingUrgently : waiting, signal));
      try {
        throwIfAborted(signal);
        return await task();
      } finally {
        if (hasTurn) passTurnOn();
      }
    },
  };
}

/** Maps a few items at a time, so that thousands of chunks do not each hold a claim while they wait. */
export async function inLanes<Item, Result>(
  lanes: number,
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
) {
  const queue = items.entries();
  const results: Result[] = [];
  const lane = async () => {
    for (const [position, item] of queue) results[position] = await work(item);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  return results;
}
