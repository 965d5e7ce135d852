import {
  type EditRecord,
  type Format,
  factsOfOutput,
  type JsonObject,
  lengthOf,
  outputOf,
  previewOf,
  type Range,
  Ratio,
  type Span,
  type Timeline,
  ticksOfOutput,
} from '#core';
import type { CallContext } from '../project/context.js';

const THUMBNAIL_SIDE = 192;

const FOR_BROWSERS = { format: 'mp4', videoCodec: 'h264', audioCodec: 'aac', oneSoundTrack: true };

function transcoded(timeline: Timeline, args: JsonObject): Timeline {
  return { ...timeline, finish: [...timeline.finish, { name: 'transcode', args, by: '' }] };
}

export async function drawThumbnail(params: { ref: string }, { project, renderer, options: { signal } }: CallContext) {
  const { id, effect } = project.store.log.get<EditRecord>(project.refs.edit(params.ref));
  const timeline = project.refs.timeline(id);
  if (!timeline.canvas) return null;
  const [altered] = effect.altered;
  const doubled = altered ? (altered.start + altered.end) * Ratio.toNumber(timeline.rate) : lengthOf(timeline.clips);
  return (await renderer.load()).frame(previewOf(timeline, THUMBNAIL_SIDE), Math.floor(doubled / 2), { signal });
}

/** The ticks whose render covers these seconds, and the seconds that it then holds. */
function covering(timeline: Timeline, format: Format, seconds: Span): { range: Range; held: Span } {
  const output = outputOf(timeline, format);
  const rate = (output.video ?? timeline).rate;
  const [perSecond, perFrame] = [Ratio.toNumber(rate), Ratio.div(timeline.rate, rate)];
  const length = lengthOf(timeline.clips);
  const start = Math.min(Ratio.floor(Ratio.mul([Math.floor(seconds.start * perSecond), 1], perFrame)), length - 1);
  const end = Ratio.ceil(Ratio.mul([Math.ceil(seconds.end * perSecond), 1], perFrame));
  const range = { start, end: Math.min(Math.max(end, start + 1), length) };
  const frames = ticksOfOutput(timeline, output, range);
  return { range, held: { start: frames.start / perSecond, end: frames.end / perSecond } };
}

export async function renderPlayable(
  { ref, format, full, part }: { ref: string; format?: Format; full?: boolean; part?: Span },
  { project, renderer, options: { signal, onProgress } }: CallContext,
): Promise<{ path: string } & Partial<Span>> {
  const [timeline, loaded] = [project.refs.timeline(ref), await renderer.load()];
  const output = outputOf(timeline, format);
  const { kind } = factsOfOutput(timeline, output);
  if (kind === 'image') return loaded.frame(timeline, 0, { signal });
  // An animation has a frame rate of its own, which MP4 would not take over.
  const paced = output.animation ? transcoded(timeline, { fps: [...output.animation.rate] }) : timeline;
  const shown = full ? transcoded(paced, FOR_BROWSERS) : previewOf(paced);
  const container = kind === 'audio' ? 'm4a' : 'mp4';
  const { range, held } = part ? covering(shown, container, part) : {};
  const { path } = await loaded.render(shown, { format: container, range, urgent: Boolean(part), signal, onProgress });
  return { path, ...held };
}
