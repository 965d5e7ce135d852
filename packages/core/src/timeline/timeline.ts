import type { JsonObject } from '../json.js';
import type { Ratio } from '../time/ratio.js';
import type { Kind, Ticks } from '../time/ticks.js';
import type { Marker } from './assembly.js';
import type { Media, Size } from './media.js';
import type { CueSet, SourceRange, Step } from './ops.js';

/** `offset + scale * p`, at position `p` of a clip's source. Being tied to the material, it outlasts cuts and speed. */
export interface Linear {
  offset: Ratio;
  scale: Ratio;
}

/** Other material that plays along with a clip. `layerOf` gives it as a clip of its own. */
export interface Layer extends Pick<Clip, 'take' | 'media' | 'picture' | 'sound'> {
  position: Linear;
  /** For sound whose clock drifts: the factor of `position` that is played by resampling, and not by stretching. */
  pace?: Ratio;
  /** For an added sound: which of its clips this is. Two of them overlap where one fades into the next. */
  part?: string;
}

export interface Applied {
  step: Step;
  /** The record that added the step. */
  by: string;
  /** For a step that changes as it goes: how far it has come, from 0 to 1 or as its keys count. See `progressOf`. */
  progress?: Linear;
  /** The second input of a transition, of a moving overlay or of a cutaway. */
  layer?: Layer;
  /**
   * For a cutaway, until it is laid and gets a layer instead: the clips that it plays, in whose ticks `progress` counts,
   * and the place that this clip had among those that it covered. `turns` numbers each `reverse` that has moved it since.
   */
  cover?: { reel: readonly Clip[]; order: number; turns?: readonly number[]; blurs?: readonly ReelBlur[] };
  /** Marks a change of volume that was given no range. */
  everywhere?: true;
}

/** A blur, and the ticks of a cutaway's reel that it was put on. Its progress is a function of those. */
export interface ReelBlur extends Pick<Applied, 'step' | 'by' | 'progress'> {
  from: Ratio;
  to: Ratio;
  /** The records whose steps lie between the cutaway and it. */
  after: readonly string[];
}

/** A transition that was made while a clip in its reach was removed. */
export interface Missed {
  by: string;
  direction: 'to' | 'from';
  /** The records whose steps come before it. */
  after: readonly string[];
}

/**
 * Material with its steps. Tick `i` of the clip shows source tick `floor(at + i * perTick)`,
 * which always lies in `from`..`to`. Clips are never changed in place, so timelines share them.
 */
export interface Clip extends SourceRange {
  media: Media;
  at: Ratio;
  perTick: Ratio;
  length: Ticks;
  /** Removed material keeps its place and goes on receiving steps, but takes no time. */
  hidden: boolean;
  /** The records that put it here or changed its pace. Those of its steps are in the steps. */
  placedBy?: readonly string[];
  /** Names each time that it was made as a repeat, which is any use of some material but the one that stays in order. */
  repeats?: readonly string[];
  missed?: readonly Missed[];
  picture: readonly Applied[];
  sound: readonly Applied[];
}

/** A setting of the finished piece, applied after everything else. */
export interface Finish {
  name: string;
  args: JsonObject;
  by: string;
}

/** What a record shows: the fold of the ops of every edit in force at it. */
export interface Timeline {
  kind: Kind;
  /** The imported source, which fixes the rate and the default output format. */
  origin: Media;
  rate: Ratio;
  /** The size of the frame after every step. Null for audio. */
  canvas: Size | null;
  clips: readonly Clip[];
  /** Transcripts, oldest first. Each take has the words of the latest that speaks of it. */
  words: readonly CueSet[];
  /** The captions that were given as cues: none, or one set. */
  captions: readonly CueSet[];
  finish: readonly Finish[];
  /** Those that came in with a timeline from an editor, each tied to a frame. */
  markers?: readonly (Marker & { material: SourceRange })[];
  /** Set by `finished`, once the finish of the picture is among the clips' steps. */
  isFinished?: true;
}

/** A clip with its place on the timeline. */
export interface Placed {
  clip: Clip;
  start: Ticks;
}

/** The clips that play, in order. */
export function placed(clips: readonly Clip[], from: Ticks = 0): Placed[] {
  const shown: Placed[] = [];
  let start = from;
  for (const clip of clips) {
    if (clip.hidden) continue;
    shown.push({ clip, start });
    start += clip.length;
  }
  return shown;
}

export function lengthOf(clips: readonly Clip[]): Ticks {
  let length = 0;
  for (const clip of clips) if (!clip.hidden) length += clip.length;
  return length;
}

export function withPlacedBy(clip: Clip, by: string): Clip {
  return { ...clip, placedBy: [...(clip.placedBy ?? []), by] };
}
