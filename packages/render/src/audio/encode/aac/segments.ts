import type { RenderContext } from '../../../context.js';
import { slopeOf } from '../../../formats/aac/packet.js';
import { mapConcurrently } from '../../../runtime/pool.js';
import { BLOCK_SECONDS, blocksIn, type KeyedSound } from '../../mix/keyed.js';
import type { AudioPlan } from '../../plan/plan.js';
import { LEAD_IN, LEAD_OUT, MOST_SAMPLES, PACKET, type Packets, packetsIn } from './plan.js';
import { encodePackets, readPackets } from './splice.js';
import { writeTrack } from './write.js';

// A mix is encoded in segments on a grid in the piece's time, several at once, and each is cached by what is heard in it.
// Neighbours overlap, and are joined after a packet that both ended with the same slope, so that their aliasing cancels.

/** The packets that two neighbours both encode. */
const OVERLAP = 12;
/**
 * Substituted noise depends on where a decoder started, so that a block's peaks could not be measured apart.
 * Intensity stereo moves peaks, and a peak that is too high costs another encode.
 */
const EXACT = ['-aac_pns', 0, '-aac_is', 0];
/** Bits a second for each channel. With fewer, an encoder needs those two savings. */
const LEAST_BIT_RATE = 64_000;
const LONG_SECONDS = 240;

/** Whether a track is worth encoding in segments, and its packets can be joined. */
export function suitsSegments({ encoding, window }: AudioPlan): boolean {
  const isLong = window.length > 1.5 * BLOCK_SECONDS * encoding.sampleRate && window.length < MOST_SAMPLES;
  const isMp4 = encoding.extension === 'mp4' || encoding.extension === 'm4a';
  const isAac = encoding.encoder === 'aac' && encoding.channels <= 2;
  const hasBits = (encoding.bitRate ?? 0) >= LEAST_BIT_RATE * encoding.channels;
  return isAac && hasBits && isMp4 && isLong && window.start === 0;
}

/** Starting an encoder costs about as much as encoding half a block, so a long track has two in a segment. */
export const segmentSeconds = ({ encoding, window }: AudioPlan): number =>
  (window.length > LONG_SECONDS * encoding.sampleRate ? 2 : 1) * BLOCK_SECONDS;

/** The plan with an encoder whose packets can be measured apart. */
export function withExactPackets(plan: AudioPlan): AudioPlan {
  return { ...plan, encoding: { ...plan.encoding, options: [...plan.encoding.options, ...EXACT] } };
}

function segmentsOf(plan: AudioPlan): Packets[] {
  const { encoding, window } = plan;
  const total = packetsIn(window.length);
  const blocks = blocksIn(total - OVERLAP, (segmentSeconds(plan) * encoding.sampleRate) / PACKET);
  return blocks.map(({ first }, at) => {
    const end = Math.floor(blocks[at + 1]?.first ?? total - OVERLAP) + OVERLAP;
    return { first: Math.floor(first), count: end - Math.floor(first) };
  });
}

async function getSegment(sound: KeyedSound, packets: Packets, plan: AudioPlan, context: RenderContext) {
  const { encoding } = withExactPackets(plan);
  const heard = { start: (packets.first - LEAD_IN) * PACKET, end: (packets.first + packets.count + LEAD_OUT) * PACKET };
  const inputs = { options: encoding.options, packets, sound: sound.keyOf(heard) };
  const { path } = await context.cache.getOrCreate({ kind: 'packets', extension: 'aac', inputs }, (draft) =>
    encodePackets(sound.read, [packets], draft, { encoding }, context),
  );
  return path;
}

/** Writes the track, and tells whether all its segments could be joined. That never depends on what is cached. */
export async function encodeSegments(
  sound: KeyedSound,
  plan: AudioPlan,
  path: string,
  context: RenderContext,
  onProgress?: (fraction: number) => void,
): Promise<boolean> {
  const segments = segmentsOf(plan);
  let done = 0;
  const paths = await mapConcurrently(context.pool.jobs, segments, async (packets) => {
    const made = await getSegment(sound, packets, plan, context);
    onProgress?.(++done / segments.length);
    return made;
  });

  let allJoin = true;
  async function* inOrder() {
    let tail: Buffer[] = [];
    for (const [at, segment] of segments.entries()) {
      const [packets = []] = await readPackets(paths[at] as string, [segment]);
      // The later the join, the longer the new encoder has had to find its bit rate.
      const last = tail.findLastIndex((packet, index) => {
        const slope = slopeOf(packet, plan.encoding);
        return slope !== undefined && slope === slopeOf(packets[index], plan.encoding);
      });
      allJoin &&= at === 0 || last >= 0;
      yield [...tail.slice(0, last + 1), ...packets.slice(last + 1, -OVERLAP)];
      tail = packets.slice(-OVERLAP);
    }
    yield tail;
  }
  await writeTrack(path, plan, inOrder(), context);
  return allJoin;
}
