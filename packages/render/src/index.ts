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
export type { FileArgument, Filter, PictureContext, SoundContext, StepFilter } from './steps/filter.js';
export { decodeText } from './text/decode-text.js';
