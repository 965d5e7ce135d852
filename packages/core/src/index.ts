export { aborted, CutlogError, type ErrorCode, type Retry, throwIfAborted } from './errors.js';
export { canonical, isObject, type Json, type JsonObject } from './json.js';
export { Ratio } from './time/ratio.js';
export type { Box, Kind, Media, Size, Ticks } from './timeline/media.js';
export type { Matrix, Op, Range, Step, Stretch, Track } from './timeline/ops.js';
export {
  type AudioCodec,
  FORMATS,
  type Format,
  finishOf,
  formatNamed,
  hasAudio,
  type Output,
  outputOf,
  type Preset,
  type VideoCodec,
} from './timeline/output.js';
export type { BuiltInSteps } from './timeline/steps.js';
export { type Applied, type Clip, lengthOf, type Placed, placed, type Timeline } from './timeline/timeline.js';
export { fold } from './timeline/fold.js';
export { conformRate } from './timeline/retime.js';
