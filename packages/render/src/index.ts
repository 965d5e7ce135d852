export type { PictureAnalysis } from './analysis/picture.js';
export type { SoundAnalysis } from './analysis/sound.js';
export { createRenderer } from './create-renderer.js';
export { type DoctorReport, doctor } from './doctor.js';
export type {
  Probed,
  ProbeRequest,
  Progress,
  Rendered,
  Renderer,
  RendererOptions,
  RenderOptions,
  RenderStats,
} from './renderer.js';
export type {
  FileArgument,
  Filter,
  Picture,
  PictureContext,
  SoundContext,
  StepFilter,
  StillContext,
} from './steps/filter.js';
export { decodeText } from './text/decode-text.js';
