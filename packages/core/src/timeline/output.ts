import { CutlogError } from '../errors.js';
import { Ratio } from '../time/ratio.js';
import type { Kind } from '../time/ticks.js';
import { layerMediaIn } from './added-sound.js';
import { memoizeByClips } from './checkpoints.js';
import { ClipIndex } from './clip-index.js';
import type { Media } from './media.js';
import type { Clip, Timeline } from './timeline.js';

export const VIDEO_CODECS = ['h264', 'hevc', 'vp9', 'av1', 'prores'] as const;
export const AUDIO_CODECS = ['aac', 'opus', 'mp3', 'flac', 'pcm'] as const;
export const PRESETS = [
  'ultrafast',
  'superfast',
  'veryfast',
  'faster',
  'fast',
  'medium',
  'slow',
  'slower',
  'veryslow',
] as const;

export type VideoCodec = (typeof VIDEO_CODECS)[number];
export type AudioCodec = (typeof AUDIO_CODECS)[number];
export type Preset = (typeof PRESETS)[number];

interface Container {
  kind: Kind;
  /** The codecs that it can hold, the default first. */
  video?: readonly VideoCodec[];
  audio?: readonly AudioCodec[];
  /** If it holds video as a silent animation: the most frames a second that it gets by default, and if asked. */
  animation?: { usual: number; most: number };
}

const CONTAINERS = {
  mp4: { kind: 'video', video: ['h264', 'hevc', 'vp9', 'av1'], audio: ['aac', 'opus', 'mp3'] },
  mov: { kind: 'video', video: ['h264', 'hevc', 'prores'], audio: ['aac', 'pcm', 'mp3'] },
  mkv: { kind: 'video', video: VIDEO_CODECS, audio: AUDIO_CODECS },
  webm: { kind: 'video', video: ['vp9', 'av1'], audio: ['opus'] },
  // Browsers slow down a GIF that is any faster.
  gif: { kind: 'video', animation: { usual: 15, most: 50 } },
  wav: { kind: 'audio', audio: ['pcm'] },
  flac: { kind: 'audio', audio: ['flac'] },
  mp3: { kind: 'audio', audio: ['mp3'] },
  m4a: { kind: 'audio', audio: ['aac'] },
  ogg: { kind: 'audio', audio: ['opus'] },
  jpeg: { kind: 'image' },
  png: { kind: 'image' },
  webp: { kind: 'image', animation: { usual: 30, most: 60 } },
  avif: { kind: 'image' },
  tiff: { kind: 'image' },
} satisfies Record<string, Container>;

export type Format = keyof typeof CONTAINERS;
export const FORMATS = Object.keys(CONTAINERS) as [Format, ...Format[]];

const ALIASES: Record<string, Format> = { jpg: 'jpeg', tif: 'tiff', m4v: 'mp4', opus: 'ogg' };

/** The format that a name or an extension, without its dot, stands for. */
export function formatNamed(name: string): Format | undefined {
  const lower = name.toLowerCase();
  return Object.hasOwn(ALIASES, lower) ? ALIASES[lower] : FORMATS.find((format) => format === lower);
}

/** What the `transcode` edits in force asked for. */
export interface Transcode {
  format?: Format;
  videoCodec?: VideoCodec | 'source';
  audioCodec?: AudioCodec;
  crf?: number;
  preset?: Preset;
  quality?: number;
  fps?: Ratio;
  maxBytes?: number;
  keepMetadata?: boolean;
  hdr?: boolean;
  channels?: number;
  /** Bits a second. */
  audioBitrate?: number;
  /** Set by previews, as a browser plays only one track. */
  oneSoundTrack?: true;
  copy?: boolean;
}

/** Everything that decides how a timeline is encoded, with the defaults filled in. */
export interface Output {
  format: Format;
  /** `crf` is on x264's scale of 0 to 51 for every codec; 0 is lossless. `copy` lets a source's own packets serve. */
  video: {
    codec: VideoCodec;
    crf: number;
    preset: Preset;
    rate: Ratio;
    copy: boolean;
    hdr: boolean;
    /** The import's depth, chroma and HDR are kept even in H.264, which otherwise gets what every player takes. */
    likeSource?: true;
  } | null;
  /** What is left out follows the sources. `bitRate` is in bits a second, for each track. */
  audio: { codec: AudioCodec; channels?: number; bitRate?: number; oneTrack?: true } | null;
  image: { quality: number; hdr?: false } | null;
  /** Video as a GIF or WebP. */
  animation?: { crf: number; rate: Ratio };
  maxBytes: number | null;
  /** `work` is what describes the work, such as its title and rights. `all` adds camera and date. */
  metadata: 'none' | 'work' | 'all';
}

/** The settings of one finish: of each, the latest value wins. */
export function finishOf<Settings extends object>(timeline: Timeline, name: string): Partial<Settings> {
  return Object.assign({}, ...timeline.finish.filter((entry) => entry.name === name).map(({ args }) => args));
}

function sounds(clip: Clip): boolean {
  if (clip.hidden) return false;
  if (clip.media.sound !== null) return true;
  return clip.sound.length > 0 && layerMediaIn(clip).some(({ sound }) => sound !== null);
}

// Asked many times for each edit, and a silent piece has to be gone through to its end.
const blockHasSound = memoizeByClips((block) => block.some(sounds));
const clipsHaveSound = memoizeByClips((clips) =>
  ClipIndex.of(clips).checkpoints.some(({ block }) => blockHasSound(block)),
);

export function hasAudio(timeline: Timeline): boolean {
  if (timeline.origin.sound !== null || timeline.finish.some(({ name }) => name === 'mix')) return true;
  return clipsHaveSound(timeline.clips);
}

function sourceCodec({ name, videoCodec }: Media): VideoCodec {
  const codec = VIDEO_CODECS.find((known) => known === videoCodec);
  if (codec) return codec;
  const cause = videoCodec ? `is ${videoCodec}, which Cutlog does not write` : 'was imported with no note of its codec';
  throw new CutlogError('UNSUPPORTED', `transcode.videoCodec cannot be source: ${name} ${cause}`, {
    hint: `Set \`videoCodec\` to one of ${VIDEO_CODECS.join(', ')}; h264 and hevc copy a source of the same codec`,
    details: { field: 'transcode.videoCodec' },
  });
}

function askedCodec({ kind, origin }: Timeline, { videoCodec }: Transcode): VideoCodec | undefined {
  if (videoCodec !== 'source') return videoCodec;
  return kind === 'video' && !origin.generated ? sourceCodec(origin) : undefined;
}

function defaultFormat(timeline: Timeline, asked: Transcode): Format {
  const { kind, origin } = timeline;
  const [videoCodec, { audioCodec }] = [askedCodec(timeline, asked), asked];
  const own = formatNamed(origin.format);
  const kept = own && CONTAINERS[own].kind === kind ? own : undefined;
  // HEIC is not written. It holds photos, which as PNG would be ten times the size.
  if (kind === 'image') return kept ?? (origin.format === 'heic' && !origin.hasAlpha ? 'jpeg' : 'png');
  const candidates: Format[] = kind === 'video' ? ['mp4', 'mov'] : [kept ?? 'm4a', 'm4a', 'mp3', 'wav', 'flac', 'ogg'];
  const holds = ({ video, audio }: Container) =>
    (!videoCodec || video?.includes(videoCodec)) && (!audioCodec || audio?.includes(audioCodec));
  return candidates.find((format) => holds(CONTAINERS[format])) ?? 'mkv';
}

function refuseMismatch(timeline: Timeline, format: Format): void {
  const suits = (candidate: Format) => {
    const { kind, animation }: Container = CONTAINERS[candidate];
    if (animation && timeline.kind === 'video') return true;
    if (animation && kind === 'video') return false;
    if (timeline.kind === 'image' || kind === 'image') return kind === timeline.kind;
    return kind === 'audio' ? hasAudio(timeline) : true;
  };
  if (suits(format)) return;
  const what = timeline.kind === 'video' && !hasAudio(timeline) ? 'video without sound' : timeline.kind;
  throw new CutlogError('UNSUPPORTED', `${format} cannot hold this ${what}`, {
    hint: `Use one of ${FORMATS.filter(suits).join(', ')}${timeline.kind === 'video' ? '; `at` exports one frame as a picture' : ''}`,
  });
}

function codecFor<Codec extends string>(format: Format, held: readonly Codec[], asked: Codec | undefined): Codec {
  const codec = asked ?? held[0];
  if (codec && held.includes(codec)) return codec;
  throw new CutlogError('UNSUPPORTED', `${format} cannot hold ${codec}; it takes ${held.join(', ')}`, {
    hint: 'Choose another format, or set another codec with `transcode`',
  });
}

/** Copied packets keep the source's quality and size, so asking for either has every frame encoded. */
function allowsCopy({ copy = true, crf, preset, maxBytes }: Transcode): boolean {
  return copy && [crf, preset, maxBytes].every((setting) => setting === undefined);
}

export const isAnimation = ({ kind, format }: Media): boolean => kind === 'video' && ['gif', 'webp'].includes(format);

/** An imported animation keeps every frame. Of other video every Nth is taken, so that motion stays even. */
function animationRate(
  { rate, origin }: Timeline,
  { usual, most }: Required<Container>['animation'],
  asked?: Ratio,
): Ratio {
  if (asked) return Ratio.min(asked, [most, 1]);
  return isAnimation(origin) ? rate : Ratio.div(rate, [Ratio.ceil(Ratio.div(rate, [usual, 1])), 1]);
}

/** How a timeline is encoded: in its own format, or in the one that an export's extension names. */
export function outputOf(timeline: Timeline, exportedAs?: Format): Output {
  const asked = finishOf<Transcode>(timeline, 'transcode');
  const format = exportedAs ?? asked.format ?? defaultFormat(timeline, asked);
  refuseMismatch(timeline, format);
  const { kind, video, audio, animation }: Container = CONTAINERS[format];
  const crf = asked.crf ?? 20;
  // A sound file's extension is its codec, so a codec chosen for another format does not bind it.
  const audioCodec = kind === 'audio' && exportedAs ? undefined : asked.audioCodec;
  const codec = video && timeline.kind === 'video' && codecFor(format, video, askedCodec(timeline, asked));
  return {
    format,
    video: codec
      ? {
          codec,
          crf,
          preset: asked.preset ?? 'veryfast',
          rate: asked.fps ?? timeline.rate,
          copy: (codec === 'h264' || codec === 'hevc') && allowsCopy(asked),
          hdr: asked.hdr ?? true,
          ...(asked.videoCodec === 'source' && codec === 'h264' && { likeSource: true }),
        }
      : null,
    audio:
      audio && hasAudio(timeline)
        ? {
            codec: codecFor(format, audio, audioCodec),
            channels: asked.channels,
            bitRate: asked.audioBitrate,
            oneTrack: asked.oneSoundTrack,
          }
        : null,
    image:
      timeline.kind === 'image' ? { quality: asked.quality ?? 90, ...(asked.hdr === false && { hdr: false }) } : null,
    ...(animation &&
      timeline.kind === 'video' && { animation: { crf, rate: animationRate(timeline, animation, asked.fps) } }),
    maxBytes: asked.maxBytes ?? null,
    metadata: asked.keepMetadata === undefined ? 'work' : asked.keepMetadata ? 'all' : 'none',
  };
}
