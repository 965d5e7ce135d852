import { rm } from 'node:fs/promises';
import type { RenderContext } from '../../../context.js';
import { aacDescription } from '../../../formats/aac/description.js';
import type { Mp4Track } from '../../../formats/mp4/header.js';
import { spoolSamples } from '../../../formats/mp4/spool.js';
import { writeMovie } from '../../../formats/mp4/write.js';
import type { AudioPlan } from '../../plan/plan.js';
import { PACKET } from './plan.js';

/** Writes a plan's packets as an MP4 of its exact length, with no process. The first is the encoder's lead-in. */
export async function writeTrack(
  path: string,
  { encoding, window: { length } }: AudioPlan,
  batches: AsyncIterable<readonly Buffer[]> | Iterable<readonly Buffer[]>,
  { cache, signal }: RenderContext,
): Promise<void> {
  const scratch = cache.scratch('aac');
  const packets = await spoolSamples(scratch, batches);
  const track: Mp4Track = {
    ...packets,
    kind: 'sound',
    timeScale: encoding.sampleRate,
    description: aacDescription(encoding, encoding.bitRate ?? 0),
    durations: packets.sizes.map((_, at) => Math.min(PACKET, PACKET + length - at * PACKET)),
    delays: [],
    keys: undefined,
    start: PACKET,
    length,
  };
  await writeMovie(path, { container: encoding.extension === 'm4a' ? 'm4a' : 'mp4', tracks: [track] }, signal);
  await rm(scratch);
}
