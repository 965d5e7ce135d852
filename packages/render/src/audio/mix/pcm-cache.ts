import { stat, writeFile } from 'node:fs/promises';
import { CutlogError, Ratio } from '#core';
import type { RenderContext } from '../../context.js';
import { getFingerprint } from '../../ffmpeg/build.js';
import { runFfmpeg } from '../../ffmpeg/run.js';
import { buildGraphText } from '../../filtergraph/text.js';
import { getPictureFile } from '../../raster/picture.js';
import { mapConcurrently } from '../../runtime/pool.js';
import { decode, endOf } from '../../source/audio/decode.js';
import {
  blocksOf,
  bytesOf,
  bytesPerSample,
  conformTo,
  type Raw,
  type Reader,
  rawInput,
  rawOutput,
  readRaw,
  summed,
} from '../../source/audio/pcm.js';
import { type SoundSource, withVoice } from '../../source/audio/track.js';
import type { VoiceStep } from '../../source/audio/voice.js';
import type { Filter } from '../../types/filter.js';
import type { Mixdown, MixMaterial } from '../plan/mixdown.js';
import { backwards } from './backwards.js';
import { readerOf } from './source-reader.js';
import { stretched } from './stretch.js';
import { sumInputs } from './sum.js';
import { denoised } from './voice/denoise.js';
import { HIGH_PASS, levelled } from './voice/level.js';

type Made<Kind> = Extract<MixMaterial<Filter>, { kind: Kind }>;

const VERSION = 3;
/** A filter may hold back a few samples. One that loses more has changed the timing. */
const SHORTFALL_SECONDS = 0.05;

const NOMINAL_RATE = 100_000_000;

const nameOf = ({ sha256, track, voice = [] }: SoundSource) => JSON.stringify([sha256, track, voice]);

/** Makes the materials of one render readable, as raw sound of one shape. What costs work is cached. */
export class PcmCache {
  readonly raw: Raw;
  readonly context: RenderContext;
  readonly #sources = new Map<string, Promise<Reader>>();

  /** The sources that are `given` a reader are not decoded. */
  constructor(raw: Raw, context: RenderContext, given: readonly [SoundSource, Reader][] = []) {
    for (const [source, reader] of given) this.#sources.set(nameOf(source), Promise.resolve(reader));
    this.raw = raw;
    this.context = context;
  }

  /** The same materials in another shape. */
  as(raw: Raw): PcmCache {
    return new PcmCache(raw, this.context);
  }

  source({ reversedFrom, ...source }: SoundSource): Promise<Reader> {
    if (reversedFrom) {
      const { sampleRate, channels } = this.raw;
      const length = Ratio.round(Ratio.mul(reversedFrom, [sampleRate, 1]));
      return this.source(source).then((read) => backwards(read, length, channels));
    }
    const name = nameOf(source);
    const reader = this.#sources.get(name) ?? this.#whole(source);
    this.#sources.set(name, reader);
    return reader;
  }

  async mixdown({ materials, mixInputs }: Mixdown<Filter>): Promise<Reader> {
    const readers = await mapConcurrently(this.context.pool.jobs, materials, (material) => this.material(material));
    return sumInputs(mixInputs, readers, this.raw);
  }

  #whole({ voice = [], ...recorded }: SoundSource): Promise<Reader> {
    const last = voice.at(-1);
    if (last) return this.#treated(withVoice(recorded, voice.slice(0, -1)), last);
    return decode(recorded, this.raw, this.context).then(readerOf);
  }

  async #lengthOf(source: SoundSource): Promise<number> {
    const { segments } = await decode(source, this.raw, this.context);
    return Math.max(0, ...segments.slice(-1).map(endOf));
  }

  /** A whole source after one more voice step, so that no cut has it processed again. */
  #treated(source: SoundSource, step: VoiceStep): Promise<Reader> {
    const [raw, { signal }] = [this.raw, this.context];
    return this.#cached({ source, step }, async (path) => {
      const [read, length] = [await this.source(source), await this.#lengthOf(source)];
      if (step.type === 'denoise')
        return writeFile(path, bytesOf(denoised(read, length, step.amount, raw), raw), { signal });
      const filters = [HIGH_PASS, ...conformTo(raw)];
      const high = await this.#cached({ source, filters }, (draft) => this.#pipe(read, length, filters, draft));
      const even = await levelled(high, length, step.amount, raw, signal);
      return writeFile(path, bytesOf(blocksOf(even, 0, length), raw), { signal });
    });
  }

  async material(material: MixMaterial<Filter>): Promise<Reader> {
    if (material.kind === 'source') return this.source(material.source);
    if (material.kind === 'resampled') return this.#resampled(material.source, material.pace);
    return this.#cached(material, (draft) =>
      material.kind === 'stretched' ? this.#stretch(material, draft) : this.#filter(material, draft),
    );
  }

  async #cached(material: object, write: (path: string) => Promise<void>): Promise<Reader> {
    const inputs = { version: VERSION, build: await getFingerprint(this.context), raw: this.raw, material };
    const { path } = await this.context.cache.getOrCreate({ kind: 'passages', extension: 'pcm', inputs }, write);
    return (from, count) => {
      const at = Math.min(count, Math.max(0, -from));
      return summed([{ at, samples: readRaw(path, this.raw, Math.max(0, from), count - at) }], count, this.raw);
    };
  }

  /** A whole source with the drift of its clock taken out, so that no cut has it resampled again. */
  #resampled(source: SoundSource, pace: Ratio): Promise<Reader> {
    return this.#cached({ source, pace }, async (path) => {
      const length = await this.#lengthOf(source);
      // Rates are whole numbers, so the sound is passed off as having one that is large enough to be exact.
      const filters: Filter[] = [
        { name: 'asetrate', options: { sample_rate: Math.round((NOMINAL_RATE * pace[0]) / pace[1]) } },
        { name: 'aresample', options: { out_sample_rate: NOMINAL_RATE } },
        { name: 'asetrate', options: { sample_rate: this.raw.sampleRate } },
      ];
      await this.#pipe(await this.source(source), length, [...filters, ...conformTo(this.raw)], path);
    });
  }

  async #pipe(read: Reader, length: number, filters: Filter[], path: string): Promise<void> {
    const [raw, context] = [this.raw, this.context];
    const invocation = {
      inputs: [{ stream: bytesOf(blocksOf(read, 0, length), raw), options: rawInput(raw) }],
      graph: await buildGraphText([{ inputs: ['0:a'], filters }], context, getPictureFile),
      outputs: [{ path, options: ['-xerror', ...rawOutput(raw)] }],
    };
    await context.pool.run(() => runFfmpeg(invocation, context), { urgent: true });
  }

  async #stretch(material: Made<'stretched'>, path: string): Promise<void> {
    const { source, pace } = material;
    const blocks = stretched(await (pace ? this.#resampled(source, pace) : this.source(source)), material, this.raw);
    await writeFile(path, bytesOf(blocks, this.raw), { signal: this.context.signal });
  }

  /** One process, however many cuts the material holds. */
  async #filter({ steps, input, length }: Made<'filtered'>, path: string): Promise<void> {
    const { raw } = this;
    const filters = [...steps, ...conformTo(raw), { name: 'atrim', options: { end_sample: length } }];
    await this.#pipe(await this.mixdown(input), length, filters, path);
    const got = (await stat(path)).size / bytesPerSample(raw);
    if (length - got <= SHORTFALL_SECONDS * raw.sampleRate) return;
    const names = steps.map(({ name }) => name).join(', ');
    throw new CutlogError('RENDER_FAILED', `The sound filters (${names}) gave ${got} samples instead of ${length}`, {
      hint: 'A step must keep the length of its sound',
    });
  }
}
