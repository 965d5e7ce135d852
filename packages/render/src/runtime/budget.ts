import { throwIfAborted } from '#core';

/**
 * Runs a task once its cost fits beside those that are running. One that could never fit runs alone.
 * An urgent one goes to the front of the queue.
 */
export type Budget = <Result>(
  cost: number,
  task: () => Promise<Result>,
  options?: { urgent?: boolean; signal?: AbortSignal },
) => Promise<Result>;

export function createBudget(most: number): Budget {
  const waiting: { cost: number; start(): void }[] = [];
  let used = 0;
  const admit = () => {
    for (let [next] = waiting; next && (used === 0 || used + next.cost <= most); [next] = waiting) {
      used += next.cost;
      waiting.shift()?.start();
    }
  };

  /** Resolves to whether there was room before the signal came. */
  function room(cost: number, urgent: boolean, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const leave = () => {
        waiting.splice(waiting.indexOf(queued), 1);
        resolve(false);
      };
      const start = () => {
        signal?.removeEventListener('abort', leave);
        resolve(true);
      };
      const queued = { cost, start };
      waiting.splice(urgent ? 0 : waiting.length, 0, queued);
      signal?.addEventListener('abort', leave, { once: true });
      admit();
    });
  }

  return async (cost, task, { urgent = false, signal } = {}) => {
    throwIfAborted(signal);
    const hasRoom = await room(cost, urgent, signal);
    try {
      throwIfAborted(signal);
      return await task();
    } finally {
      if (hasRoom) used -= cost;
      admit();
    }
  };
}
