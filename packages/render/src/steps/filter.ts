import type { Sharp } from 'sharp';
import type { JsonObject, Size } from '#core';

/** A file for a filter to read: a stored one, or text that is written out for it. */
export type FileArgument = { sha256: string } | { content: string; extension: string };

/** One ffmpeg filter, as data. The renderer escapes the values, so any text is safe in them. */
export interface Filter {
  name: string;
  options?: Record<string, string | number | FileArgument>;
  /** For a filter with several inputs, such as `overlay`: each gets its own copy of the frame, through these filters. */
  branches?: Filter[][];
}

export interface PictureContext {
  /** The frame that the step receives. */
  size: Size;
  /** The bytes of a file that the edit stored. */
  read(sha256: string): Promise<Buffer>;
}

export interface SoundContext {
  sampleRate: number;
  channels: number;
}

/** How a step is drawn. Each function must depend on its arguments alone, because results are cached. */
export interface StepFilter<Args = JsonObject> {
  video?(args: Args, context: PictureContext): Filter[] | Promise<Filter[]>;
  audio?(args: Args, context: SoundContext): Filter[] | Promise<Filter[]>;
  image?(image: Sharp, args: Args, context: PictureContext): Sharp | Promise<Sharp>;
}
