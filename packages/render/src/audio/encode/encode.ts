import type { Entry } from '../../cache/cache.js';
import type { RenderContext } from '../../context.js';
import { runFfmpeg } from '../../ffmpeg/run.js';
import { blocksOf, bytesOf, type Reader, rawInput, type Samples, workingRaw } from '../../source/audio/pcm.js';
import { findDamage } from '../mix/damage.js';
import type { KeyedSound } from '../mix/keyed.js';
import { applyMaster } from '../mix/master.js';
import { PcmCache } from '../mix/pcm-cache.js';
import type { AudioPlan } from '../plan/plan.js';
import { copyAac } from './aac/copy.js';
import { planSplice } from './aac/plan.js';
import { encodeSegments, suitsSegments, withExactPackets } from './aac/segments.js';
import { splice } from './aac/splice.js';
import { encodeWithCleanTones } from './aac/tones.js';
import { meetLoudness } from './loudness.js';

/** Is given the fraction that is done. */
export type OnProgress = (fraction: number) => void;

async function encodeWhole(
  read: Reader,
  { encoding, window }: AudioPlan,
  path: string,
  context: RenderContext,
  onProgress?: OnProgress,
): Promise<void> {
  const raw = workingRaw(encoding);
  const options = ['-map', '0:a', '-map_metadata', -1, ...encoding.options, ...encoding.muxer];
  const report = ({ seconds }: { seconds: number }) =>
    onProgress?.(Math.min(1, (seconds * raw.sampleRate) / window.length));
  const encode = async (blocks: Iterable<Samples>) => {
    const invocation = {
      inputs: [{ stream: bytesOf(blocks, raw), options: rawInput(raw) }],
      outputs: [{ path, options }],
    };
    await context.pool.run(() => runFfmpeg(invocation, { signal: context.signal, onProgress: report }), {
      urgent: true,
    });
  };
  const blocksFrom = (reader: Reader) => blocksOf(reader, window.start, window.length);
  await encodeWithCleanTones({ read, blocksFrom, path, encode }, encoding, context);
}

/** Encodes the samples of the finished mix, where no source's packets can serve. */
async function encodeMaster(plan: AudioPlan, path: string, context: RenderContext, onProgress?: OnProgress) {
  const write = async (sound: KeyedSound) => {
    if (!suitsSegments(plan)) return encodeWhole(sound.read, plan, path, context, onProgress);
    const allJoin = await encodeSegments(sound, plan, path, context, onProgress);
    if (!allJoin) await encodeWhole(sound.read, withExactPackets(plan), path, context, onProgress);
  };
  const pcm = new PcmCache(workingRaw(plan.encoding), context);
  const sound = await applyMaster(plan, pcm);
  return plan.loudness ? meetLoudness(plan.loudness, { sound, path, write }, plan, pcm) : write(sound);
}

/** Encodes a plan, unless the cache has it. Its note is a warning of damage, which is never copied. */
export function encodeAudio(
  plan: AudioPlan,
  context: RenderContext,
  onProgress?: OnProgress,
): Promise<Entry<string | undefined>> {
  const cacheKey = { kind: 'sound', extension: plan.encoding.extension, inputs: plan };
  return context.cache.getOrCreate(cacheKey, async (path) => {
    if (await copyAac(plan, path, context)) return undefined;
    const splicing = planSplice(plan);
    await (splicing ? splice(splicing, path, context) : encodeMaster(plan, path, context, onProgress));
    return findDamage(plan, context);
  });
}
