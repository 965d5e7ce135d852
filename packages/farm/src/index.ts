export type { WorkerEvent } from './events.js';
export { createFarm, type Farm, type FarmSettings } from './farm.js';
export { type FarmWorker, startWorker, type WorkerSettings } from './worker.js';
