import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createPool } from '../../src/runtime/pool.js';

test.each([
  [2, 1, 4],
  [2, 0, 2],
  [6, 0, 6],
])('with %i jobs and %i spare, %i light tasks run at once', async (jobs, spare, expected) => {
  const pool = createPool(jobs, spare);
  let [running, most] = [0, 0];
  const task = async () => {
    most = Math.max(most, ++running);
    await setTimeout(2);
    running--;
  };
  await Promise.all(Array.from({ length: 20 }, () => pool.run(task, { light: true })));
  expect(most).toBe(expected);
});
