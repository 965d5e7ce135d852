import type { Format, Ticks } from '#core';
import type { EncodedSound } from '../audio/encode/tracks.js';
import type { RenderContext } from '../context.js';
import type { Mp4Track } from '../formats/mp4/header.js';
import { type FrameTable, readSampleTable } from '../formats/mp4/sample-table.js';
import { withProjection } from '../formats/mp4/user-data.js';
import { writeMovie } from '../formats/mp4/write.js';
import { readPackets } from '../source/video/packets.js';
import type { Metadata } from '../types/metadata.js';
import { checkFrames } from '../video/encode/check.js';
import { CODECS } from '../video/plan/codecs.js';
import type { Encoding } from '../video/plan/plan.js';
import { joinMovie } from './movie.js';
import { pictureTrack, type VideoPart } from './picture-track.js';
import { remux } from './remux.js';

/** What a finished file is made of. */
export interface Assembly {
  format: Format;
  encoding: Encoding;
  frames: Ticks;
  parts: VideoPart[];
  sounds: EncodedSound[];
  metadata: Metadata;
}

const MILLISECONDS = 1000;

/** Matroska has no edit list, so its picture starts after the sound's lead-in. */
async function readMatroska(path: string, { size }: Encoding, { signal }: RenderContext): Promise<FrameTable> {
  const { times } = await readPackets(path, 0, signal);
  const [first = 0] = times;
  return { size, timeScale: MILLISECONDS, times: times.map((time) => time - first) };
}

async function writeMatroska(
  picture: Mp4Track,
  assembly: Assembly,
  path: string,
  context: RenderContext,
): Promise<void> {
  const { format, encoding, sounds, metadata } = assembly;
  const { container } = CODECS[encoding.codec];
  const joined = context.cache.scratch(container);
  await writeMovie(joined, { container, tracks: [picture] }, context.signal);
  await remux({ format, picture: joined, sounds, metadata }, path, context);
}

/** Writes the finished file without encoding anything, and checks it. An MP4 takes no process. */
export async function join(assembly: Assembly, path: string, context: RenderContext): Promise<void> {
  const { format, encoding, frames, parts, sounds, metadata } = assembly;
  const matroska = format === 'mkv' || format === 'webm';
  const picture = pictureTrack(parts, encoding);
  if (metadata.projection) picture.description = withProjection(picture.description, metadata.projection);
  const container = format === 'mov' ? 'mov' : 'mp4';
  if (matroska) await writeMatroska(picture, assembly, path, context);
  else await joinMovie({ container, picture: { track: picture, frames }, sounds, metadata }, path, context);
  const table = matroska ? await readMatroska(path, encoding, context) : readSampleTable(path);
  const { rotation, held } = picture;
  checkFrames('The joined file', table, { ...encoding, frames, rotation, held, slack: matroska ? 1 : 0 });
}
