import { PRESETS, type Preset, type VideoCodec } from '#core';
import type { Build } from '../../ffmpeg/build.js';
import type { Mastering, WorkingFormat } from '../../types/colour.js';
import { type Seam, seamParams, seamTagOptions } from './copy/seam.js';
import type { Encoding } from './plan.js';

interface Codec {
  encoder: string;
  /** Whether players expect only 8-bit 4:2:0 SDR of it. */
  standardOnly?: true;
  /** What it is given, where it cannot store every working format. */
  stores?(working: WorkingFormat): WorkingFormat;
  /** What holds its chunks. */
  container: 'mp4' | 'mov';
  /** Its name in MP4 and MOV, where ffmpeg's default is one that Apple's players refuse. */
  tag?: string;
  options(encoding: Encoding): string[];
  /** Where its bytes are the same each time with so many threads. They differ from those of one thread. */
  threadsAtEdit?: number;
  /** Encodes where ffmpeg lacks `encoder`. It stores only 4:2:0, and has no lossless mode. */
  substitute?: Pick<Codec, 'encoder' | 'options'>;
}

/** A preset on a scale where 0 is the slowest. */
function speed(preset: Preset, fastest: number): string {
  return String(Math.min(fastest, PRESETS.length + 1 - PRESETS.indexOf(preset)));
}

/** x264's 0 to 51 on the 0 to 63 of VP9 and AV1, where about 31 looks like x264's 20. */
const crfOf63 = (crf: number) => String(Math.min(63, Math.round(crf * 1.55)));

const constantQuality = (crf: number) => ['-b:v', '0', '-crf', crfOf63(crf)];

/** HQ, standard, LT and proxy; with full chroma, 4444. */
function proresProfile({ crf, working }: Encoding): string {
  if (working?.chroma === '444') return '4';
  return String([12, 23, 30].filter((limit) => crf <= limit).length);
}

function x265Mastering({ display, light }: Mastering = {}): string[] {
  const pairs = ['G', 'B', 'R', 'WP', 'L'].map((name, pair) => `${name}(${display?.slice(2 * pair, 2 * pair + 2)})`);
  return [...(display ? [`master-display=${pairs.join('')}`] : []), ...(light ? [`max-cll=${light}`] : [])];
}

const x264SeamOptions = (seam: Seam) => [
  ...['-profile:v', seam.profile, '-level', (seam.level / 10).toFixed(1)],
  ...seamTagOptions(seam),
];
/** None of these shows in the parameter sets, which all of a file's chunks share. */
const X264_QUICK = 'mbtree=0:rc-lookahead=0:b-adapt=0:scenecut=0:qcomp=1:ipratio=1:pbratio=1.5';
/** Without `mbtree`, a `crf` that is higher by this much gives about the same PSNR. */
const X264_QUICK_CRF = 2;
const x264SeamParams = (seam: Seam) => [
  `sps-id=${seam.setId}`,
  ...seamParams(seam, 'b-pyramid=none'),
  ...(seam.quick ? [X264_QUICK] : []),
];

export const CODECS: Record<VideoCodec, Codec> = {
  h264: {
    encoder: 'libx264',
    standardOnly: true,
    container: 'mp4',
    threadsAtEdit: 2,
    options: ({ crf, preset, seam }) => [
      ...[
        '-preset',
        preset,
        '-crf',
        `${seam?.quick ? crf + X264_QUICK_CRF : crf}`,
        ...(seam ? x264SeamOptions(seam) : []),
      ],
      ...['-x264-params', ['stitchable=1', 'cpu-independent=1', ...(seam ? x264SeamParams(seam) : [])].join(':')],
    ],
  },
  hevc: {
    encoder: 'libx265',
    container: 'mp4',
    tag: 'hvc1',
    options: ({ crf, preset, mastering, seam }) => {
      const quality = crf === 0 ? 'lossless=1' : `crf=${crf}`;
      const params = [
        quality,
        'pools=none:frame-threads=1:open-gop=0:info=0:log-level=error',
        ...x265Mastering(mastering),
        ...(seam ? seamParams(seam, 'b-pyramid=0') : []),
      ];
      return ['-preset', preset, ...(seam ? seamTagOptions(seam) : []), '-x265-params', params.join(':')];
    },
  },
  vp9: {
    encoder: 'libvpx-vp9',
    container: 'mp4',
    options: ({ crf, preset }) => [
      '-cpu-used',
      speed(preset, 5),
      ...(crf === 0 ? ['-lossless', '1'] : constantQuality(crf)),
    ],
  },
  av1: {
    encoder: 'libaom-av1',
    container: 'mp4',
    options: ({ crf, preset }) => [
      '-cpu-used',
      speed(preset, 8),
      ...constantQuality(crf),
      ...(crf === 0 ? ['-aom-params', 'lossless=1'] : []),
    ],
    substitute: {
      encoder: 'libsvtav1',
      options: ({ crf, preset }) => ['-preset', speed(preset, 10), '-crf', crfOf63(crf), '-svtav1-params', 'lp=1'],
    },
  },
  prores: {
    encoder: 'prores_ks',
    stores: (working) => ({ ...working, bits: 10, chroma: working.chroma === '420' ? '422' : working.chroma }),
    container: 'mov',
    options: (encoding) => ['-profile:v', proresProfile(encoding), '-vendor', 'apl0'],
  },
};

/** The codec as this encoding uses it. */
export function codecFor({ codec, substitute }: Pick<Encoding, 'codec' | 'substitute'>): Codec {
  return { ...CODECS[codec], ...(substitute && CODECS[codec].substitute) };
}

/** The encoder that this build has for the codec; the usual one if it has none. */
export function installedEncoder(codec: VideoCodec, { encoders }: Build): string {
  const { encoder, substitute } = CODECS[codec];
  return substitute && !encoders.includes(encoder) && encoders.includes(substitute.encoder)
    ? substitute.encoder
    : encoder;
}
