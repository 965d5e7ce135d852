import { totalmem } from 'node:os';
import { createBudget } from './budget.js';

/** The rest is for the system, for other programs, and for estimates that fall short. */
const SHARE = 0.75;
const NODE_BYTES = 300e6;

/** What ffmpeg's processes may hold together. Node gives a container's limit as 0 or undefined where there is none. */
export function memoryLimit(installed: number, constrained: number | undefined): number {
  return Math.max(0, Math.floor(SHARE * Math.min(installed, constrained || installed) - NODE_BYTES));
}

export const MEMORY_LIMIT = memoryLimit(totalmem(), process.constrainedMemory());

/**
 * Runs a task when so many bytes are free, whichever project it is for.
 * Take the pool's turn first: a task that holds memory must not wait for one.
 */
export const withMemory = createBudget(MEMORY_LIMIT);
