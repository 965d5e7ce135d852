import { readFile } from 'node:fs/promises';
import { CutlogError } from '#core';
import type { RenderContext } from '../../../context.js';
import { runFfmpeg } from '../../../ffmpeg/run.js';
import { packetsOf } from '../../../formats/aac/adts.js';
import { mapConcurrently } from '../../../runtime/pool.js';
import {
  amplified,
  blocksOf,
  bytesOf,
  type Reader,
  rawInput,
  type Samples,
  workingRaw,
} from '../../../source/audio/pcm.js';
import { EVERYWHERE, limited, mayOverflow } from '../../mix/limiter.js';
import { applyMaster } from '../../mix/master.js';
import { PcmCache } from '../../mix/pcm-cache.js';
import type { AudioPlan } from '../../plan/plan.js';
import { type Cell, LEAD_IN, LEAD_OUT, PACKET, type Packets, type Splice } from './plan.js';
import { encodeWithCleanTones } from './tones.js';
import { writeTrack } from './write.js';

const inputPacketsFor = ({ count }: Packets) => LEAD_IN + count + LEAD_OUT;

/** What an encoder is given to make these packets. */
export function* encoderInput(read: Reader, wanted: readonly Packets[]): Iterable<Samples> {
  for (const packets of wanted)
    yield* blocksOf(read, (packets.first - LEAD_IN) * PACKET, inputPacketsFor(packets) * PACKET);
}

/** Encodes stretches of a sound in one process, each with its lead-in and lead-out. */
export async function encodePackets(
  read: Reader,
  wanted: readonly Packets[],
  path: string,
  { encoding }: Pick<AudioPlan, 'encoding'>,
  context: RenderContext,
) {
  const raw = workingRaw(encoding);
  const encode = async (blocks: Iterable<Samples>) => {
    const invocation = {
      inputs: [{ stream: bytesOf(blocks, raw), options: rawInput(raw) }],
      outputs: [{ path, options: [...encoding.options, '-f', 'adts'] }],
    };
    await context.pool.run(() => runFfmpeg(invocation, context), { urgent: true });
  };
  const blocksFrom = (reader: Reader) => encoderInput(reader, wanted);
  await encodeWithCleanTones({ read, blocksFrom, path, encode }, encoding, context);
}

/** The packets that `encodePackets` was asked for. */
export async function readPackets(path: string, wanted: readonly Packets[]): Promise<Buffer[][]> {
  const all = packetsOf(await readFile(path));
  let fed = 0;
  const kept = wanted.map((packets) => {
    fed += inputPacketsFor(packets);
    return all.slice(fed - LEAD_OUT - packets.count, fed - LEAD_OUT);
  });
  // An encoder with another lead-in than one packet would put every seam in the wrong place.
  if (all.length === fed + 1) return kept;
  throw new CutlogError('RENDER_FAILED', `The AAC encoder gave ${all.length} packets instead of ${fed + 1}`, {
    hint: 'Check the installation with `cutlog doctor`, or choose another `audioCodec` with `transcode`',
  });
}

async function encodeCell(cell: Cell, plan: AudioPlan, pcm: PcmCache, context: RenderContext): Promise<string> {
  const { version, build, encoding } = plan;
  const cacheKey = { kind: 'packets', extension: 'aac', inputs: { version, build, encoding, cell } };
  const { path } = await context.cache.getOrCreate(cacheKey, async (draft) => {
    const source = await pcm.source(cell.source);
    const read: Reader = (offset, count) => amplified(source(offset, count), cell.gain);
    const mayClip = cell.gain > 1 || mayOverflow(encoding);
    await encodePackets(mayClip ? limited(read, EVERYWHERE, encoding) : read, [cell], draft, plan, context);
  });
  return path;
}

/** The packets of each seam, all from one process. */
export async function encodeSeams(plan: AudioPlan, seams: readonly Packets[], pcm: PcmCache, context: RenderContext) {
  const scratch = context.cache.scratch('aac');
  await encodePackets((await applyMaster(plan, pcm)).read, seams, scratch, plan, context);
  return readPackets(scratch, seams);
}

/** Writes the track. All its seams share one process, and a cell costs one only if the cache lacks it. */
export async function splice({ plan, spans }: Splice, path: string, context: RenderContext): Promise<void> {
  const pcm = new PcmCache(workingRaw(plan.encoding), context);
  const seams = spans.filter(({ copy }) => !copy);
  const cells = [...new Set(spans.flatMap(({ copy }) => copy?.cell ?? []))];
  const [fresh, paths] = await Promise.all([
    encodeSeams(plan, seams, pcm, context),
    mapConcurrently(context.pool.jobs, cells, (cell) => encodeCell(cell, plan, pcm, context)),
  ]);

  async function* inOrder() {
    let loaded: { cell?: Cell; packets: Buffer[] } = { packets: [] };
    for (const { copy, count } of spans) {
      if (copy && copy.cell !== loaded.cell) {
        const [packets = []] = await readPackets(paths[cells.indexOf(copy.cell)] as string, [copy.cell]);
        loaded = { cell: copy.cell, packets };
      }
      yield copy ? loaded.packets.slice(copy.offset, copy.offset + count) : (fresh.shift() ?? []);
    }
  }
  await writeTrack(path, plan, inOrder(), context);
}
