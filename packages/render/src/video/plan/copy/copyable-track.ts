import { canonical, type Ticks, type VideoCodec } from '#core';
import type { RenderContext } from '../../../context.js';
import { getFingerprint } from '../../../ffmpeg/build.js';
import { colourIn, pixelsOf } from '../../../filtergraph/working-format.js';
import { readDescription } from '../../../formats/mp4/read.js';
import { storedSize } from '../../../formats/mp4/rotation.js';
import type { ParameterSets } from '../../../formats/nal/units.js';
import { getContents, type Stream } from '../../../source/streams.js';
import { colourOf } from '../../../source/video/colour.js';
import type { Source } from '../../../source/video/conform.js';
import { tickOf } from '../../../source/video/timing.js';
import type { WorkingFormat } from '../../../types/colour.js';
import { BITSTREAMS } from './bitstreams.js';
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

/** The ticks of a run: from its first frame shown to that of the next. */
export type GopSpan = { tick: Ticks; frames: Ticks } & ({ obstacle: Obstacle } | Packets);

/** A span's packets, in the order of decoding. */
export interface Packets extends Pick<Run, 'setsAt' | 'patches' | 'leading' | 'restart'> {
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

/** What a render's frames are, and so what copied ones must be. */
interface Target {
  codec: VideoCodec;
  working: WorkingFormat;
}

const VERSION = 5;

/** Every render is progressive and in square pixels, so packets that are not must be drawn anew. */
function obstacleIn(
  { standIn, stamped, interlaced, stored, size, colour }: Source,
  { working }: Target,
): Obstacle | undefined {
  if (standIn || !stamped) return 'codec';
  const { transfer, gamut } = colourIn(working);
  if (colour.transfer !== transfer || colour.gamut !== gamut || colour.matrix === 'rgb') return 'colour';
  if (interlaced) return 'interlaced';
  return stored.width === size.width && stored.height === size.height ? undefined : 'resized';
}

function obstacleInTrack(track: Stream, source: Source, { codec, working }: Target): Obstacle | undefined {
  if (track.codec_name !== codec || track.pix_fmt?.replace('yuvj', 'yuv') !== pixelsOf(working)) return 'codec';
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
  return runs.map(({ samples, obstacle, ...packets }, run) => {
    const tick = starts[run] ?? 0;
    // The last frame of a span must not share its tick with the next span's first, which would be shown instead.
    const frames = Math.min(starts[run + 1] ?? Infinity, source.length) - tick;
    const order = (ticks[run] ?? []).map((shown) => shown - tick);
    if (obstacle) return { tick, frames, obstacle };
    if (tick < 0 || samples.some(({ hidden }) => hidden)) return { tick, frames, obstacle: 'cut inside a GOP' };
    const hasOwnTicks = new Set(order).size === order.length && order.every((place) => place < frames);
    const early = order.filter((place) => place < (order[0] ?? 0));
    if (!hasOwnTicks || early.length !== (packets.leading ?? 0)) return { tick, frames, obstacle: 'variable rate' };
    const [positions, sizes] = [samples.map(({ position }) => position), samples.map(({ size }) => size)];
    return { tick, frames, positions, sizes, order, ...packets };
  });
}

async function scanTrack(
  source: Source,
  target: Target,
  context: RenderContext,
): Promise<CopyableTrack | { obstacle: Obstacle }> {
  const contents = await getContents(source.sha256, context);
  const track = contents.streams.find(({ index }) => index === source.stream);
  const obstacle = track && obstacleInTrack(track, source, target);
  const bitstream = BITSTREAMS[target.codec];
  if (!track || !bitstream || obstacle) return { obstacle: obstacle ?? 'codec' };
  const packetFile = packetFileOf(source, contents);
  const found = await locateSamples(packetFile, context);
  const description = found && readDescription(found.path, packetFile.remuxed ? undefined : Number(track.id));
  const sets = bitstream.setsIn(description);
  const match = sets && bitstream.match(sets, target.working);
  const seam = match && seamFor(track, source.colour, target.working, match);
  if (!found || !description || !sets || !seam) return { obstacle: 'codec' };
  const runs = await readRuns(found, bitstream, sets, storedSize(source.size, seam.rotation), context.signal);
  if (!runs) return { obstacle: 'codec' };
  return { packetFile, sets, description: description.toString('base64'), seam, spans: spansOf(runs, source) };
}

/** Which of a source's packets can be copied, or why none can. The file is read only if the cache does not know. */
export async function findCopyableTrack(
  source: Source,
  target: Target,
  context: RenderContext,
): Promise<CopyableTrack | { obstacle: Obstacle }> {
  const obstacle = obstacleIn(source, target);
  if (obstacle) return { obstacle };
  const inputs = { copyableTrack: VERSION, source, target, build: await getFingerprint(context) };
  return context.cache.remember('indexes', inputs, () => scanTrack(source, target, context));
}
