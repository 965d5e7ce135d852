import type { AudioTrackChoice, Format, Media, Range } from '#core';

export interface Progress {
  /** From 0 to 1, never falling. */
  fraction: number;
  framesDone: number;
  framesTotal: number;
}

export interface RenderOptions {
  format?: Format;
  /** Only this stretch of the finished piece, in ticks. */
  range?: Range;
  /** Its work goes ahead of that of other renders. */
  urgent?: boolean;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** Why some of a video's frames are encoded, not copied. */
export interface EncodeReason {
  /** A short name that a program can compare, such as `edited` or `cut inside a GOP`. */
  reason: string;
  frames: number;
  /** The cause in a sentence, with what would let them be copied, if anything. */
  hint: string;
}

export interface RenderStats {
  framesEncoded: number;
  framesCopied: number;
  framesReused: number;
  /** For each frame of a video that is not a copy of its source's, even if the cache had it. The most frames first. */
  reasons: EncodeReason[];
}

export interface Rendered {
  path: string;
  sha256: string;
  bytes: number;
  stats: RenderStats;
  warnings?: string[];
}

export interface ProbeRequest {
  sha256: string;
  name: string;
  audioTrack?: AudioTrackChoice;
  signal?: AbortSignal;
}

export interface Probed {
  media: Media;
  warnings: string[];
}
