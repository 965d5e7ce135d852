import type { JsonObject } from '../json.js';
import type { Ratio } from '../time/ratio.js';
import type { Media, Size, Ticks } from './media.js';

/** A half-open range of the parent's timeline. */
export interface Range {
  start: Ticks;
  end: Ticks;
  /** How much of the removed material that lies exactly at an edge belongs to the range too. */
  removedBefore?: Ticks;
  removedAfter?: Ticks;
}

/** A stretch of one take, in its source's ticks. A take is one use of a source. */
export interface Stretch {
  take: string;
  from: Ratio;
  to: Ratio;
}

/** Carries a point (x, y) to (a·x + c·y + e, b·x + d·y + f). */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

/** One thing done to the picture or the sound. The filter registered under `type` draws it. */
export interface Step {
  type: string;
  version: number;
  args: JsonObject;
  /** Given by a step that moves pixels: the frame that comes out, and where each point goes. */
  geometry?: { size: Size; matrix?: Matrix };
}

export type Track = 'picture' | 'sound';

/** What a record stores. Every edit, built in or a user's, comes down to these. */
export type Op =
  | { op: 'start'; media: Media }
  | { op: 'hide'; ranges: Range[] }
  | { op: 'arrange'; ranges: Range[] }
  | { op: 'step'; range?: Range; track: Track; step: Step }
  | { op: 'finish'; name: string; args: JsonObject };
