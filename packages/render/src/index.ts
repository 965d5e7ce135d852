export type { PictureAnalysis } from './analysis/picture.js';
export type { SoundAnalysis } from './analysis/sound.js';
export { hashOfFile, hashOfText } from './cache/hash.js';
export type { RenderContext } from './context.js';
export { type DoctorReport, doctor } from './doctor.js';
export { IdleProcess } from './idle/process.js';
export { createIdleRenderer, type IdleRendererOptions } from './idle/renderer.js';
export { describeChunk } from './remote/describe.js';
export { type ChunkRequest, readChunkRequest, readNeeds, type WorkerNeeds } from './remote/request.js';
export { type ChunkOutcome, type ChunkWorker, type ChunkWorkerOptions, createChunkWorker } from './remote/worker.js';
export type { Renderer, RendererOptions } from './renderer.js';
export { createRenderer } from './renderer.js';
export { createPool, mapConcurrently } from './runtime/pool.js';
export { packSequence } from './source/sequence/pack.js';
export type {
  FileArgument,
  Filter,
  Picture,
  PictureContext,
  SoundContext,
  StepFilter,
  StillContext,
} from './types/filter.js';
export type { Probed, ProbeRequest, Progress, Rendered, RenderOptions, RenderStats } from './types/requests.js';
export { largestBatch } from './video/encode/batch.js';
export type { ChunkExecutor, ChunkTask, MadeChunk } from './video/encode/executor.js';
