import { addStep } from '../timeline/add-step.js';
import type { Range } from '../timeline/ops.js';
import { Reel } from '../timeline/reel.js';
import type { Timeline } from '../timeline/timeline.js';
import { finished } from './finished.js';

const PREVIEW_SIDE = 640;

/** The finished picture of one range. Its sound is cut from that of the whole piece, by whoever renders it. */
export function excerptOf(timeline: Timeline, range: Range): Timeline {
  const whole = finished(timeline);
  const reel = Reel.of(whole.clips);
  return { ...whole, clips: reel.within(reel.spanOf(range)) };
}

/** The finished piece, small and quickly encoded, for a look. */
export function previewOf(timeline: Timeline, longestSide = PREVIEW_SIDE): Timeline {
  const { canvas, kind } = timeline;
  if (!canvas) return timeline;
  const share = Math.min(1, longestSide / Math.max(canvas.width, canvas.height));
  const unit = kind === 'video' ? 2 : 1;
  const side = (pixels: number) => Math.max(1, Math.round((pixels * share) / unit)) * unit;
  const size = { width: side(canvas.width), height: side(canvas.height) };
  const step = { type: 'scale', version: 1, args: size, geometry: { size } };
  const video = { format: 'mp4', videoCodec: 'h264', audioCodec: 'aac', crf: 28, preset: 'ultrafast', maxBytes: null };
  const settings = { name: 'transcode', args: kind === 'video' ? video : { maxBytes: null }, by: '' };
  const whole = finished(timeline);
  const small = share < 1 ? addStep(whole, { op: 'step', track: 'picture', step }, '') : whole;
  return { ...small, finish: [...timeline.finish, settings] };
}
