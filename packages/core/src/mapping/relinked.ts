import { Ratio } from '../time/ratio.js';
import { memoizeByClips } from '../timeline/checkpoints.js';
import { ClipIndex } from '../timeline/clip-index.js';
import { footageOf, type Media } from '../timeline/media.js';
import type { Alignment, Cue, CueSet, SourceRange } from '../timeline/ops.js';
import { forwardTake, originalTake } from '../timeline/reversed.js';
import { takeNameOf } from '../timeline/start.js';
import type { Applied, Clip, Layer, Linear, Timeline } from '../timeline/timeline.js';

type Use = Pick<Clip, 'take' | 'media'> & { from?: Ratio; part?: string };

/** One take, on a timeline from before a relink and on one from after it, or the other way round. */
export interface Swap {
  was: Media;
  is: Media;
  /** For a frozen frame: how far its number has moved. */
  shift?: Ratio;
}

/** By the name of the take on the first timeline, as it runs forwards and without the names of copies. */
export type Swaps = ReadonlyMap<string, Swap>;

function usesIn(part: Clip | Layer): Use[] {
  const inner = [...part.picture, ...part.sound].flatMap(({ layer, cover }) => [layer ?? [], cover?.reel ?? []].flat());
  return [part, ...inner.flatMap(usesIn)];
}

const hasRelinked = memoizeByClips((block) => block.some((clip) => usesIn(clip).some(({ media }) => media.standsFor)));

const takesIn = memoizeByClips((block) => new Map(block.flatMap(usesIn).map((use) => [originalTake(use.take), use])));

/** A name for a take that is the same whichever file plays it. An added sound's begins with an id that a rebase changes. */
function nameOf({ take, media, part }: Use): string {
  const lasting = originalTake(part === undefined ? take : take.slice(take.indexOf(':')));
  return lasting.replace(takeNameOf(media.sha256), takeNameOf(footageOf(media)));
}

const blocksOf = ({ clips }: Timeline) => ClipIndex.of(clips).checkpoints.map(({ block }) => block);

/** The takes that two timelines play from different files of the same footage. */
export function swapsBetween(first: Timeline, second: Timeline): Swaps {
  const swaps = new Map<string, Swap>();
  if (first === second || ![first, second].some((timeline) => blocksOf(timeline).some(hasRelinked))) return swaps;
  const takesOf = (timeline: Timeline) => new Map(blocksOf(timeline).flatMap((block) => [...takesIn(block)]));
  const later = new Map([...takesOf(second).values()].map((use) => [nameOf(use), use]));
  for (const [take, use] of takesOf(first)) {
    const { media: was, from } = use;
    const { media: is = was, from: frame } = later.get(nameOf(use)) ?? {};
    if (is.sha256 === was.sha256 && (Ratio.equal(is.rate, was.rate) || was.generated)) continue;
    const wholeFrame = (position = Ratio.ZERO) => Ratio.of(Ratio.floor(position));
    const shift = was.frozen && Ratio.sub(wholeFrame(frame), wholeFrame(from));
    swaps.set(take, { was, is, ...(shift && { shift }) });
  }
  return swaps;
}

const UNMOVED: Linear = { offset: Ratio.ZERO, scale: Ratio.ONE };
const carry = ({ offset, scale }: Linear, position: Ratio) => Ratio.add(offset, Ratio.mul(scale, position));

/** From a take's ticks in one file to the same moment in the other. */
function clockOf(take: string, swap: Swap | undefined): Linear {
  if (!swap) return UNMOVED;
  const { was, is, shift } = swap;
  if (shift) return { ...UNMOVED, offset: shift };
  const scale = Ratio.div(is.rate, was.rate);
  const fromEnd = Ratio.sub([is.length, 1], Ratio.mul([was.length, 1], scale));
  return { offset: forwardTake(take) === take ? Ratio.ZERO : fromEnd, scale };
}

const renamed = (take: string, swap?: Swap) =>
  swap ? take.replace(takeNameOf(swap.was.sha256), takeNameOf(swap.is.sha256)) : take;

/** The same moments of the other file. A file that runs a little longer gives that to its last tick. */
function swapRange({ take, from, to }: SourceRange, swaps: Swaps): SourceRange {
  const swap = swaps.get(originalTake(take));
  const clock = clockOf(take, swap);
  const range = { take: renamed(take, swap), from: carry(clock, from), to: carry(clock, to) };
  if (!swap || swap.shift) return range;
  if (Ratio.equal(from, Ratio.ZERO)) range.from = Ratio.min(range.from, Ratio.ZERO);
  if (Ratio.equal(to, [swap.was.length, 1])) range.to = Ratio.max(range.to, [swap.is.length, 1]);
  return range;
}

export function swapAlignment<Word extends SourceRange & Partial<Pick<Alignment, 'was'>>>(word: Word, swaps: Swaps) {
  const { from, to } = swapRange({ ...word, ...word.was }, swaps);
  return { ...word, ...swapRange(word, swaps), ...(word.was && { was: { from, to } }) };
}

function swapCues(set: CueSet, swaps: Swaps): CueSet {
  const swapCue = ({ aligned, ...cue }: Cue): Cue => {
    const { was, ...swapped } = swapAlignment({ ...cue, was: aligned?.was }, swaps);
    return aligned && was ? { ...swapped, aligned: { ...aligned, was } } : swapped;
  };
  const takes = set.takes.map((take) => renamed(take, swaps.get(originalTake(take))));
  return { ...set, takes, cues: set.cues.map(swapCue) };
}

function swapPart<Part extends Clip | Layer>(part: Part, swaps: Swaps): Part {
  const swap = swaps.get(originalTake(part.take));
  const host = clockOf(part.take, swap);
  const onHost = ({ offset, scale }: Linear): Linear => {
    const slope = Ratio.div(scale, host.scale);
    return { offset: Ratio.sub(offset, Ratio.mul(slope, host.offset)), scale: slope };
  };
  const swapLayer = (layer: Layer): Layer => {
    const [own, { offset, scale }] = [clockOf(layer.take, swaps.get(originalTake(layer.take))), onHost(layer.position)];
    return { ...swapPart(layer, swaps), position: { offset: carry(own, offset), scale: Ratio.mul(own.scale, scale) } };
  };
  const swapStep = (applied: Applied): Applied => {
    const { progress, layer, cover } = applied;
    if (!progress && !layer) return applied;
    return {
      ...applied,
      ...(progress && { progress: onHost(progress) }),
      ...(layer && { layer: swapLayer(layer) }),
      ...(cover && { cover: { ...cover, reel: cover.reel.map((clip) => swapClip(clip, swaps)) } }),
    };
  };
  const { reversed: _, ...file } = swap?.is ?? part.media;
  const media = swap ? { ...file, ...(part.media.reversed && { reversed: true }) } : part.media;
  const [picture, sound] = [part.picture.map(swapStep), part.sound.map(swapStep)];
  return { ...part, take: renamed(part.take, swap), media, picture, sound };
}

function swapClip(clip: Clip, swaps: Swaps): Clip {
  const clock = clockOf(clip.take, swaps.get(originalTake(clip.take)));
  const [at, perTick] = [carry(clock, clip.at), Ratio.mul(clip.perTick, clock.scale)];
  return { ...swapPart(clip, swaps), ...swapRange(clip, swaps), at, perTick };
}

const inOtherFiles = new WeakSet<Timeline>();

/** Whether a timeline came from `inFilesOf`, so that its ticks need not fall on those of the files that it names. */
export const isInOtherFiles = (timeline: Timeline): boolean => inOtherFiles.has(timeline);

/**
 * A timeline with its material named and counted as another names and counts it, where a relink lies between the two.
 * Its own ticks and steps stay as they are, so it serves to read times and to compare, and is not for drawing.
 */
export function inFilesOf(timeline: Timeline, other: Timeline, swaps = swapsBetween(timeline, other)): Timeline {
  if (swaps.size === 0) return timeline;
  const swapped = {
    ...timeline,
    clips: timeline.clips.map((clip) => swapClip(clip, swaps)),
    words: timeline.words.map((set) => swapCues(set, swaps)),
    captions: timeline.captions.map((set) => swapCues(set, swaps)),
  };
  inOtherFiles.add(swapped);
  return swapped;
}

/** As `inFilesOf`, with a first step from each file's size to the size that the later steps expect. */
export function inPixelsOf(timeline: Timeline, other: Timeline, swaps: Swaps): Timeline {
  const clips = timeline.clips.map((clip) => {
    const { was, is } = swaps.get(originalTake(clip.take)) ?? {};
    if (!was?.size || !is?.size) return clip;
    const matrix = [was.size.width / is.size.width, 0, 0, was.size.height / is.size.height, 0, 0] as const;
    const step = { type: 'scale', version: 1, args: { ...was.size }, geometry: { size: was.size, matrix } };
    return { ...clip, picture: [{ step, by: '' }, ...clip.picture] };
  });
  return swaps.size === 0 ? timeline : inFilesOf({ ...timeline, clips }, other, swaps);
}

/** Whether a timeline has a take of a file. */
export const plays = ({ clips }: Timeline, { sha256 }: Media): boolean =>
  clips.flatMap(usesIn).some(({ media }) => media.sha256 === sha256);
