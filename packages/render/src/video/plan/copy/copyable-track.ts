import { canonical, type Ticks } from '#core';
import type { RenderContext } from '../../../context.js';
import { getFingerprint } from '../../../ffmpeg/build.js';
import { freeId, type ParameterSets, setsIn } from '../../../formats/h264/parameter-sets.js';
import { readDescription } from '../../../formats/mp4/read.js';
import { storedSize } from '../../../formats/mp4/rotation.js';
import { readContents, type Stream } from '../../../source/streams.js';
import { colourOf } from '../../../source/video/colour.js';
import type { Source } from '../../../source/video/conform.js';
import { tickOf } from '../../../source/video/timing.js';
import { locateSamples, type PacketFile, packetFileOf } from './packet-file.js';
import { rotationOfTrack } from './rotation.js';
import { type Run, readRuns } from './runs.js';
import { type Seam, seamFor } from './seam.js';

/** Why frames that no edit touches are encoded all the same. */
export type Obstacle =
  | 'codec'
  | 'colour'
  | 'interlaced'
  | 'rotated'
  | 'mirrored'
  | 'resized'
  | 'open GOP'
  | 'damaged'
  | 'variable rate'
  | 'constant rate'
  | 'cut inside a GOP'
  | 'unlike the other sources';

/** The ticks from one IDR frame to the next. */
export type GopSpan = { tick: Ticks; frames: Ticks } & ({ obstacle: Obstacle } | Packets);

/** A span's packets, in the order of decoding. */
export interface Packets extends Pick<Run, 'setsAt' | 'patches'> {
  positions: number[];
  sizes: number[];
  /** The tick at which each is shown, counted from the span's first. It lasts until the next is shown. */
  order: number[];
}

/** A source whose packets can serve in a render. */
export interface CopyableTrack {
  packetFile: PacketFile;
  sets: ParameterSets;
  /** The track's description, in base64. */
  description: string;
  seam: Seam;
  spans: GopSpan[];
}

const VERSION = 3;
/** A description holds at most 31 sequence sets. */
const MAX_SET_ID = 30;

/** Every render is progressive SDR in square pixels, so packets that are not must be drawn anew. */
function obstacleIn({ standIn, stamped, interlaced, stored, size, colour }: Source): Obstacle | undefined {
  if (standIn || !stamped) return 'codec';
  if (colour.transfer !== 'sdr' || colour.gamut !== 'bt709' || colour.matrix === 'rgb') return 'colour';
  if (interlaced) return 'interlaced';
  return stored.width === size.width && stored.height === size.height ? undefined : 'resized';
}

function obstacleInTrack(track: Stream, source: Source): Obstacle | undefined {
  if (track.codec_name !== 'h264' || !/^yuvj?420p$/.test(track.pix_fmt ?? '')) return 'codec';
  if (/^[tb]{2}$/.test(track.field_order ?? '')) return 'interlaced';
  const rotation = rotationOfTrack(track);
  if (source.turned !== (rotation !== undefined)) return 'mirrored';
  const { width, height } = storedSize(source.size, rotation);
  if (track.width !== width || track.height !== height) return 'resized';
  return canonical(colourOf(track, source.stored)) === canonical(source.colour) ? undefined : 'colour';
}

function spansOf(runs: readonly Run[], source: Source): GopSpan[] {
  const ticks = runs.map(({ samples }) => samples.map(({ time }) => tickOf(time, source)));
  const starts = ticks.map((own) => own.reduce((least, tick) => Math.min(least, tick)));
  return runs.map(({ samples, setsAt, patches, obstacle }, run) => {
    const tick = starts[run] ?? 0;
    // The last frame of a span must not share its tick with the next span's first, which would be shown instead.
    const frames = Math.min(starts[run + 1] ?? Infinity, source.length) - tick;
    const order = (ticks[run] ?? []).map((shown) => shown - tick);
    if (obstacle) return { tick, frames, obstacle };
    if (tick < 0 || samples.some(({ hidden }) => hidden)) return { tick, frames, obstacle: 'cut inside a GOP' };
    const hasOwnTicks = new Set(order).size === order.length && order.every((place) => place < frames);
    if (!hasOwnTicks || order[0] !== 0) return { tick, frames, obstacle: 'variable rate' };
    const [positions, sizes] = [samples.map(({ position }) => position), samples.map(({ size }) => size)];
    return { tick, frames, positions, sizes, order, setsAt, patches };
  });
}

async function scanTrack(source: Source, context: RenderContext): Promise<CopyableTrack | { obstacle: Obstacle }> {
  const contents = await readContents(context.sourcePath(source.sha256), context);
  const track = contents.streams.find(({ index }) => index === source.stream);
  const obstacle = track && obstacleInTrack(track, source);
  if (!track || obstacle) return { obstacle: obstacle ?? 'codec' };
  const packetFile = packetFileOf(source, contents);
  const found = await locateSamples(packetFile, context);
  const description = found && readDescription(found.path, packetFile.remuxed ? undefined : Number(track.id));
  const sets = setsIn(description);
  const seam = sets && seamFor(track, source.colour, sets, freeId(sets));
  if (!found || !description || !seam || seam.setId > MAX_SET_ID) return { obstacle: 'codec' };
  const runs = await readRuns(found, sets, storedSize(source.size, seam.rotation), context.signal);
  if (!runs) return { obstacle: 'codec' };
  return { packetFile, sets, description: description.toString('base64'), seam, spans: spansOf(runs, source) };
}

/** Which of a source's packets can be copied, or why none can. The file is read only if the cache does not know. */
export async function findCopyableTrack(
  source: Source,
  context: RenderContext,
): Promise<CopyableTrack | { obstacle: Obstacle }> {
  const obstacle = obstacleIn(source);
  if (obstacle) return { obstacle };
  const inputs = { copyableTrack: VERSION, source, build: await getFingerprint(context) };
  return context.cache.remember('indexes', inputs, () => scanTrack(source, context));
}
