import { z } from 'zod';
import { CutlogError, PRESETS, type Ramp, VIDEO_CODECS } from '#core';
import { ROTATIONS } from '../formats/mp4/rotation.js';
import type { Source } from '../source/video/conform.js';
import { ALPHA_DECODERS } from '../source/video/probe.js';
import { CHROMAS, DEPTHS } from '../types/colour.js';
import type { Stage } from '../video/plan/pieces.js';
import type { Encoding } from '../video/plan/plan.js';
import { sha256, size, step } from './steps.js';

const [whole, count, flag] = [z.int(), z.int().min(0), z.boolean()];
const ratio = z.tuple([whole, whole.positive()]).readonly();
const word = z.string().regex(/^[a-z\d][a-z\d-]*$/);

const colour = z.strictObject({
  matrix: z.enum(['bt709', 'bt601', 'bt2020', 'smpte240m', 'fcc', 'rgb']),
  range: z.enum(['tv', 'pc']),
  transfer: z.enum(['sdr', 'pq', 'hlg']),
  gamut: z.enum(['bt709', 'bt2020', 'p3']),
});

const sampling = z.strictObject({ bits: z.literal(DEPTHS), chroma: z.enum(CHROMAS) });
const mastering = z.strictObject({
  display: z.array(count).length(10).optional(),
  light: z.array(count).length(2).optional(),
});

const source = z.strictObject({
  ...{ sha256, size, stored: size, displayed: size, colour },
  ...{ rate: ratio, length: count, start: ratio, soundStart: ratio.optional(), timeBase: ratio, origin: whole },
  ...{ standIn: flag, stamped: flag, seeksToKeyframes: flag, turned: flag, interlaced: flag, transparent: flag },
  stream: count,
  sampling: sampling.optional(),
  mastering: mastering.optional(),
  everyField: z.literal(true).optional(),
  reversed: z.literal(true).optional(),
  decoder: z
    .string()
    .refine((name) => Object.values(ALPHA_DECODERS).includes(name), 'not a decoder that probing picks')
    .nullable(),
}) satisfies z.ZodType<Source>;

const stillSource = z.object({ sha256, format: word, size }).catchall(flag);

const frameSource = z.union([
  z.strictObject({ source, clear: flag }),
  z.strictObject({
    still: z.strictObject({ source: stillSource, steps: z.array(step) }).nullable(),
    size,
    color: z
      .string()
      .regex(/^#[\da-f]{8}$/)
      .optional(),
    length: count,
  }),
]);

export type SourceDescription = z.output<typeof frameSource>;

export interface PieceDescription extends Ramp {
  length: number;
  stages: Stage[];
  motions?: { progress?: Ramp; layer?: { feed: SourceDescription; piece: PieceDescription } }[];
}

const clock = z.strictObject({ at: ratio, perTick: ratio });
const layer = z.strictObject({ feed: frameSource, piece: z.lazy(() => piece) });
const piece: z.ZodType<PieceDescription> = clock.extend({
  length: whole.positive(),
  stages: z.array(z.strictObject({ step, moves: flag })),
  motions: z.array(z.strictObject({ progress: clock.optional(), layer: layer.optional() })).optional(),
});

const encoding = z.strictObject({
  ...{ codec: z.enum(VIDEO_CODECS), crf: z.number(), preset: z.enum(PRESETS), rate: ratio, size },
  copy: flag,
  hdr: flag,
  likeSource: z.literal(true).optional(),
  substitute: z.literal(true).optional(),
  working: sampling
    .extend({ bits: z.literal([8, 10, 12]), transfer: colour.shape.transfer, alpha: z.literal(true).optional() })
    .optional(),
  mastering: mastering.optional(),
  seam: z
    .strictObject({
      ...{ profile: word, level: count, reorder: count, setId: count },
      colour: colour.pick({ matrix: true, range: true }),
      tags: z.strictObject({ range: word, colorspace: word, color_primaries: word, color_trc: word }),
      chromaSite: count.optional(),
      rotation: z.literal(ROTATIONS).optional(),
      asStored: z.literal(true).optional(),
      quick: z.literal(true).optional(),
    })
    .optional(),
}) satisfies z.ZodType<Encoding>;

const needs = z.strictObject({
  cutlog: z.string(),
  codec: z.enum(VIDEO_CODECS),
  /** The fingerprint of ffmpeg with the codec's encoder. */
  build: z.string(),
  /** Its versions, where it draws any part. */
  sharp: z.string().optional(),
  /** The types of users' steps. */
  plugins: z.array(z.string()),
});

const request = z.strictObject({
  /** What the chunk's bytes are a pure function of. A worker must arrive at the same. */
  key: sha256,
  needs,
  /** Every stored file that it reads. */
  files: z.array(sha256),
  feed: frameSource,
  pieces: z.array(piece).min(1),
  encoding,
});

/** What a machine must have in order to give the same bytes. */
export type WorkerNeeds = z.output<typeof needs>;

/** A chunk as another machine is told of it: files by hash and steps by type, and no filter, option or path. */
export type ChunkRequest = z.output<typeof request>;

export function readChunkRequest(given: unknown): ChunkRequest {
  const { data, error } = request.safeParse(given);
  if (data) return data;
  const [issue] = error.issues;
  throw new CutlogError(
    'INVALID_PARAMS',
    `${['job', ...(issue?.path ?? [])].join('.')} is refused: ${issue?.message}`,
    {
      hint: 'A job describes a chunk as this version of Cutlog does; a built-in step takes the arguments of its type',
    },
  );
}

/** Nothing for text that this version cannot read. */
export function readNeeds(text: string): WorkerNeeds | undefined {
  try {
    return needs.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
