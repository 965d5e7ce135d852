import { Ratio } from '../time/ratio.js';
import type { Ticks } from '../time/ticks.js';
import { backFrom, progressOf, type Ramp, rampAt, tieToClip } from './layers.js';
import type { Media } from './media.js';
import type { SourceRange, Step } from './ops.js';
import type { Applied, Clip, Layer, Linear, Missed } from './timeline.js';

// Reversed material is a take of its own whose ticks count from the source's end. They still rise, so it is sliced
// and retimed as any other. Each function here undoes itself.

const opposites = new WeakMap<Media, Media>();

function reversedMedia(media: Media): Media {
  const { reversed, ...forwards } = media;
  const opposite = opposites.get(media) ?? (reversed ? forwards : { ...forwards, reversed: true });
  opposites.set(media, opposite).set(opposite, media);
  return opposite;
}

/** The mark comes before the names of copies, so that a copy keeps its `lineage`. */
export const reversedTake = (take: string) => take.replace(/~?(?=\/|$)/, (mark) => (mark ? '' : '~'));
export const forwardTake = (take: string): string => take.replace('~', '');
/** The take as it was before any copy or reversal. */
export const originalTake = (take: string) => forwardTake(take).split('/', 1)[0] as string;

/** The same material in the other direction, given its source's length. */
export function reversedRange({ take, from, to }: SourceRange, length: Ticks): SourceRange {
  return { take: reversedTake(take), from: Ratio.sub([length, 1], to), to: Ratio.sub([length, 1], from) };
}

/** Where the reversed clip begins, so that it has just the same frames or samples. */
function reversedStart(ramp: Ramp, ticks: Ticks, { kind, length }: Media, isSound: boolean): Ratio {
  if (isSound || kind === 'audio') return Ratio.sub([length, 1], rampAt(ramp, ticks));
  const [last, steps] = [rampAt(ramp, ticks - 1), ramp.perTick[1]];
  const mirrored = Ratio.sub([length, 1], last);
  // The start of a frame mirrors to its end, which belongs to the next frame.
  return Ratio.mul(last, [steps, 1])[1] === 1 ? Ratio.sub(mirrored, [1, steps]) : mirrored;
}

const opposite = (direction: unknown): Missed['direction'] => (direction === 'to' ? 'from' : 'to');

/** Whether a step goes over to its layer or comes back from it. */
export const isBlend = ({ step, layer, progress }: Applied): boolean =>
  Boolean(layer && progress && step.args.direction);

function reversedBlend(step: Step): Step {
  const { reversed, direction, ...rest } = step.args;
  return { ...step, args: { ...rest, direction: opposite(direction), ...(!reversed && { reversed: true }) } };
}

function reversedProgress(applied: Applied, progress: Linear, clip: Clip, result: Clip, isSound: boolean): Linear {
  const ramp = progressOf(clip, progress);
  if (isBlend(applied)) return tieToClip(result, { ...ramp, at: Ratio.sub(Ratio.ONE, rampAt(ramp, clip.length)) });
  // A frame shows the value at its start, while sound and a cutaway's reel run on to the end of the tick.
  return tieToClip(result, backFrom(ramp, isSound || applied.cover ? clip.length : clip.length - 1));
}

function reversedLayer({ position, ...layer }: Layer, clip: Clip, result: Clip, isSound: boolean): Layer {
  const other = { ...clip, ...layer, ...progressOf(clip, position) };
  const { take, media, picture, sound, at, perTick } = reversedAs(other, isSound);
  return { ...layer, take, media, picture, sound, position: tieToClip(result, { at, perTick }) };
}

function reversedAs(clip: Clip, isSound: boolean): Clip {
  const { media, length, missed } = clip;
  const result: Clip = {
    ...clip,
    ...reversedRange(clip, media.length),
    media: reversedMedia(media),
    at: reversedStart(clip, length, media, isSound),
    ...(missed && { missed: missed.map((side) => ({ ...side, direction: opposite(side.direction) })) }),
  };
  // A transition is one object on both tracks.
  const steps = new Map<Applied, Applied>();
  const reversedStep = (applied: Applied): Applied => {
    const { step, progress, layer } = applied;
    if (!progress && !layer) return applied;
    const onlySounds = !clip.picture.includes(applied) && !isBlend(applied);
    const made = steps.get(applied) ?? {
      ...applied,
      step: isBlend(applied) ? reversedBlend(step) : step,
      ...(progress && { progress: reversedProgress(applied, progress, clip, result, onlySounds) }),
      ...(layer && { layer: reversedLayer(layer, clip, result, onlySounds) }),
    };
    steps.set(applied, made);
    return made;
  };
  return { ...result, picture: clip.picture.map(reversedStep), sound: clip.sound.map(reversedStep) };
}

/** The clip played backwards, with all that changes along it. */
export const reversedClip = (clip: Clip): Clip => reversedAs(clip, false);

/** The clip in the direction in which its source was recorded. */
export const forwardClip = (clip: Clip): Clip => (clip.media.reversed ? reversedClip(clip) : clip);
