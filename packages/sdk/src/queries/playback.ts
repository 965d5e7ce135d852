import {
  type EditRecord,
  type Format,
  factsOfOutput,
  type JsonObject,
  lengthOf,
  outputOf,
  previewOf,
  Ratio,
  type Timeline,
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

export async function renderPlayable(
  { ref, format, full }: { ref: string; format?: Format; full?: boolean },
  { project, renderer, options: { signal, onProgress } }: CallContext,
): Promise<{ path: string }> {
  const [timeline, loaded] = [project.refs.timeline(ref), await renderer.load()];
  const output = outputOf(timeline, format);
  const { kind } = factsOfOutput(timeline, output);
  if (kind === 'image') return loaded.frame(timeline, 0, { signal });
  // An animation has a frame rate of its own, which MP4 would not take over.
  const paced = output.animation ? transcoded(timeline, { fps: [...output.animation.rate] }) : timeline;
  const shown = full ? transcoded(paced, FOR_BROWSERS) : previewOf(paced);
  const { path } = await loaded.render(shown, { format: kind === 'audio' ? 'm4a' : 'mp4', signal, onProgress });
  return { path };
}
