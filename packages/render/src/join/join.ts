import { writeFile } from 'node:fs/promises';
import type { Format, Ticks } from '#core';
import { runFfmpeg } from '../ffmpeg/run.js';
import { checkFrames } from '../picture/check.js';
import { CODECS } from '../picture/codecs.js';
import { type Encoding, timeScaleOf } from '../picture/plan.js';
import { type FrameTable, readSampleTable } from '../picture/sample-table.js';
import { readPackets } from '../probe/packets.js';
import type { Workshop } from '../workshop.js';
import { concatList, type Part } from './list.js';

/** What a finished file is made of. */
export interface Assembly {
  format: Format;
  encoding: Encoding;
  frames: Ticks;
  parts: Part[];
  /** The path of the encoded sound. */
  sound: string | undefined;
  /** Tags in ffmpeg's metadata format. */
  metadata: string | undefined;
}

interface Input {
  path: string;
  options: string[];
}

const MATROSKA: Partial<Record<Format, string>> = { mkv: 'matroska', webm: 'webm' };
const MILLISECONDS = 1000;

async function textInput(text: string, options: string[], { cache }: Workshop): Promise<Input> {
  const path = cache.scratch('txt');
  await writeFile(path, text);
  return { path, options };
}

/** Chunks of one or two frames have a shorter decode delay than the rest, so every timestamp is set anew. */
function restamp({ codec, rate }: Encoding): string[] {
  const { perSecond, perFrame } = timeScaleOf(rate);
  const { reorder, tag } = CODECS[codec];
  const times = `pts=round(PTS/${perFrame})*${perFrame}:dts=(N-${reorder})*${perFrame}:duration=${perFrame}`;
  return ['-bsf:v', `setts=${times}`, '-video_track_timescale', `${perSecond}`, ...(tag ? ['-tag:v', tag] : [])];
}

/** Copies the picture, and the sound and tags if there are any, into one file. */
async function mux(
  picture: Input,
  { sound, metadata }: Partial<Assembly>,
  output: Input,
  workshop: Workshop,
): Promise<void> {
  const inputs = [picture];
  if (sound) inputs.push({ path: sound, options: [] });
  if (metadata) inputs.push(await textInput(metadata, ['-f', 'ffmetadata'], workshop));
  const options = [
    ...['-map', '0:v:0', ...(sound ? ['-map', '1:a:0'] : []), '-c', 'copy', '-xerror', '-fflags', '+bitexact'],
    ...['-map_metadata', `${metadata ? inputs.length - 1 : -1}`, '-map_chapters', '-1', ...output.options],
  ];
  await runFfmpeg({ inputs, outputs: [{ path: output.path, options }] }, workshop);
}

/** Matroska has no edit list, so its picture starts after the sound's lead-in. */
async function readMatroska(path: string, { size }: Encoding, { signal }: Workshop): Promise<FrameTable> {
  const { times } = await readPackets(path, 0, signal);
  const [first = 0] = times;
  return { size, timeScale: MILLISECONDS, times: times.map((time) => time - first) };
}

/** Writes the finished file by stream copy, and checks it. */
export async function join(assembly: Assembly, path: string, workshop: Workshop): Promise<void> {
  const { format, encoding, frames, parts, metadata } = assembly;
  const expected = { ...encoding, frames };
  // Every chunk has the same parameter sets, so they need not be repeated in band.
  const concat = ['-f', 'concat', '-safe', '0', '-auto_convert', '0'];
  const chunks = await textInput(concatList(parts, encoding.rate), concat, workshop);
  const matroska = MATROSKA[format];
  if (!matroska) {
    const flags = metadata ? '+faststart+use_metadata_tags' : '+faststart';
    await mux(chunks, assembly, { path, options: [...restamp(encoding), '-movflags', flags, '-f', format] }, workshop);
    return checkFrames('The joined file', await readSampleTable(path), expected);
  }
  // Matroska's milliseconds are too coarse to restamp in, so the picture is first joined by itself.
  const { container } = CODECS[encoding.codec];
  const joined = workshop.cache.scratch(container);
  await mux(chunks, {}, { path: joined, options: [...restamp(encoding), '-f', container] }, workshop);
  await mux({ path: joined, options: [] }, assembly, { path, options: ['-f', matroska] }, workshop);
  checkFrames('The joined file', await readMatroska(path, encoding, workshop), { ...expected, slack: 1 });
}
