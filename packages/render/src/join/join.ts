import { writeFile } from 'node:fs/promises';
import { type Format, type Ticks, type TimedText, writeCaptions } from '#core';
import { runFfmpeg } from '../ffmpeg/run.js';
import type { Track } from '../mp4/header.js';
import { readTrack } from '../mp4/read.js';
import { writeMovie } from '../mp4/write.js';
import { checkFrames } from '../picture/check.js';
import { CODECS } from '../picture/codecs.js';
import { type Encoding, timeScaleOf } from '../picture/plan.js';
import { type FrameTable, readSampleTable } from '../picture/sample-table.js';
import { readPackets } from '../probe/packets.js';
import type { Workshop } from '../workshop.js';
import { captionTrack } from './captions.js';
import { type Part, pictureTrack } from './picture-track.js';

/** What a finished file is made of. */
export interface Assembly {
  format: Format;
  encoding: Encoding;
  frames: Ticks;
  parts: Part[];
  /** The path of the encoded sound. */
  sound: string | undefined;
  captions: readonly TimedText[];
  /** Tags in ffmpeg's metadata format. */
  metadata: string | undefined;
}

const MATROSKA: Partial<Record<Format, { muxer: string; captions: 'srt' | 'vtt' }>> = {
  mkv: { muxer: 'matroska', captions: 'srt' },
  webm: { muxer: 'webm', captions: 'vtt' },
};
const MILLISECONDS = 1000;

async function textInput(text: string, demuxer: string, { cache }: Workshop) {
  const path = cache.scratch('txt');
  await writeFile(path, text);
  return { path, options: ['-f', demuxer] };
}

function muxerOptions({ format, encoding, metadata }: Assembly): string[] {
  const matroska = MATROSKA[format];
  if (matroska) return ['-f', matroska.muxer];
  const flags = metadata ? '+faststart+use_metadata_tags' : '+faststart';
  return ['-video_track_timescale', `${timeScaleOf(encoding.rate).perSecond}`, '-movflags', flags, '-f', format];
}

/** Has ffmpeg copy the tracks of `joined`, and whatever else there is, into one file. */
async function remux(joined: string, assembly: Assembly, path: string, workshop: Workshop): Promise<void> {
  const { format, sound, captions, metadata } = assembly;
  const inputs: { path: string; options?: string[] }[] = [{ path: joined }];
  const maps = ['0:v:0', ...(sound ? [`${inputs.push({ path: sound }) - 1}:a:0`] : []), '0:s?'];
  const written = captions.length > 0 && MATROSKA[format]?.captions;
  if (written) {
    const input = await textInput(writeCaptions(captions, written), written === 'vtt' ? 'webvtt' : 'srt', workshop);
    maps.push(`${inputs.push(input) - 1}:s:0`);
  }
  const tags = metadata ? inputs.push(await textInput(metadata, 'ffmetadata', workshop)) - 1 : -1;
  const options = [
    ...maps.flatMap((map) => ['-map', map]),
    ...['-c', 'copy', '-xerror', '-fflags', '+bitexact', '-map_metadata', tags, '-map_chapters', -1],
    ...muxerOptions(assembly),
  ];
  await runFfmpeg({ inputs, outputs: [{ path, options }] }, workshop);
}

/** Nothing unless the file is an MP4 that starts to play at once. */
function soundTracks(path: string | undefined): Track[] | undefined {
  if (path === undefined) return [];
  const stored = readTrack(path);
  if (!stored || stored.start < 0) return undefined;
  const { positions, sizes } = stored;
  const contentOf = (sample: number) => [{ path, position: positions[sample] ?? 0, size: sizes[sample] ?? 0 }];
  return [{ ...stored, kind: 'sound', contentOf }];
}

/** Matroska has no edit list, so its picture starts after the sound's lead-in. */
async function readMatroska(path: string, { size }: Encoding, { signal }: Workshop): Promise<FrameTable> {
  const { times } = await readPackets(path, 0, signal);
  const [first = 0] = times;
  return { size, timeScale: MILLISECONDS, times: times.map((time) => time - first) };
}

/** Writes the finished file without encoding anything, and checks it. A plain MP4 takes no process. */
export async function join(assembly: Assembly, path: string, workshop: Workshop): Promise<void> {
  const { format, encoding, frames, parts, captions, metadata } = assembly;
  const matroska = format in MATROSKA;
  const picture = pictureTrack(parts, encoding);
  const text = captions.length > 0 && !matroska ? [captionTrack(captions, encoding.size)] : [];
  const sound = format === 'mp4' && !metadata && soundTracks(assembly.sound);
  if (sound) await writeMovie(path, format, [picture, ...sound, ...text], workshop.signal);
  else {
    const { container } = CODECS[encoding.codec];
    const joined = workshop.cache.scratch(container);
    await writeMovie(joined, container, [picture, ...text], workshop.signal);
    await remux(joined, assembly, path, workshop);
  }
  const table = matroska ? await readMatroska(path, encoding, workshop) : readSampleTable(path);
  checkFrames('The joined file', table, { ...encoding, frames, slack: matroska ? 1 : 0 });
}
