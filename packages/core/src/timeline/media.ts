import type { JsonObject } from '../json.js';
import type { Ratio } from '../time/ratio.js';

import type { Kind, Ticks } from '../time/ticks.js';

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  x: number;
  y: number;
}

/** One of a file's sound tracks, by its number from 0, or the sum of them all. */
export type AudioTrackChoice = number | 'mix';

/** What probing found out about a source. It is stored in the log, so a timeline folds without the file. */
export interface Media {
  sha256: string;
  /** The file's base name when it was imported: for people, never for a cache key. */
  name: string;
  kind: Kind;
  /** What the content is, whatever its extension says: `mp4`, `mp3`, `jpeg`, `gif`, ... */
  format: string;
  /** Of a video, by ffmpeg's name: `h264`, `hevc`, `mpeg2video`, ... Not every record states it. */
  videoCodec?: string;
  /** Ticks per second: the constant frame rate that the picture is conformed to, or the sample rate. */
  rate: Ratio;
  length: Ticks;
  /** In displayed, square pixels, and even for video. Null for audio. */
  size: Size | null;
  hasAlpha: boolean;
  /** The default track. `track` counts the file's sound tracks from 0. */
  sound: { track: number; sampleRate: number; channels: number } | null;
  /** The tracks that are kept, in the file's order. Without it, that is `sound` alone, with no name or language. */
  soundTracks?: { track: number; name?: string; language?: string; isDefault: boolean }[];
  /** Whether those tracks play as one. */
  sumsSound?: true;
  /** How to decode the file to that size and rate. Only the renderer reads it. */
  conform: JsonObject;
  /** Set by `relink`: the hash of the first file of this footage, whose material it is. */
  standsFor?: string;
  /** No file stands behind it: it is a blank or a card. */
  generated?: true;
  /** Set by `reverse`: its ticks count from the file's end. */
  reversed?: true;
  /** Set by `freeze`: one frame of it is held, in silence. */
  frozen?: true;
}

/** Equal for files of the same footage. */
export const footageOf = ({ sha256, standsFor }: Media): string => standsFor ?? sha256;

export const isSameFootage = (a: Media, b: Media): boolean => a.sha256 === b.sha256 || footageOf(a) === footageOf(b);

/** The numbers of the file's sound tracks that were imported. */
export function keptSoundTracks({ sound, soundTracks }: Pick<Media, 'sound' | 'soundTracks'>): number[] {
  return (soundTracks ?? (sound ? [sound] : [])).map(({ track }) => track);
}
