export { createFarm, type Farm, type FarmSettings } from './farm.js';
export { type FarmWorker, startWorker, type WorkerEvent, type WorkerSettings } from './worker.js';
