import type { Media } from './media.js';
import type { Applied, Clip, Timeline } from './timeline.js';

/** Raise it when the shape of a timeline changes: snapshots of another version are rebuilt from the log. */
export const SNAPSHOT_VERSION = 6;

type PackedClip = Omit<Clip, 'media' | 'picture' | 'sound'> & { media: number; picture: number[]; sound: number[] };

type PackedStep = Omit<Applied, 'cover'> & { cover?: Omit<NonNullable<Applied['cover']>, 'reel'> & { reel: number } };

interface Snapshot extends Omit<Timeline, 'clips'> {
  media: Media[];
  steps: PackedStep[];
  reels: (readonly Clip[])[];
  clips: PackedClip[];
}

/** Numbers each distinct value, so that what thousands of clips share is written once. */
function table<Value>() {
  const indexes = new Map<Value, number>();
  return {
    values: () => [...indexes.keys()],
    indexOf(value: Value): number {
      const index = indexes.get(value) ?? indexes.size;
      indexes.set(value, index);
      return index;
    },
  };
}

export function packTimeline(timeline: Timeline): string {
  const [media, steps, reels] = [table<Media>(), table<Applied>(), table<readonly Clip[]>()];
  const clips = timeline.clips.map((clip) => ({
    ...clip,
    media: media.indexOf(clip.media),
    picture: clip.picture.map(steps.indexOf),
    sound: clip.sound.map(steps.indexOf),
  }));
  const packed = steps
    .values()
    .map(({ cover, ...applied }) => ({ ...applied, cover: cover && { ...cover, reel: reels.indexOf(cover.reel) } }));
  const tables = { media: media.values(), steps: packed, reels: reels.values() };
  return JSON.stringify({ ...timeline, clips, ...tables } satisfies Snapshot);
}

export function unpackTimeline(text: string): Timeline {
  const { media, steps: packed, reels, clips, ...rest } = JSON.parse(text) as Snapshot;
  const steps = packed.map(({ cover, ...applied }) =>
    cover ? { ...applied, cover: { ...cover, reel: reels[cover.reel] } } : applied,
  );
  const stepsAt = (indexes: number[]) => indexes.map((index) => steps[index] as Applied);
  return {
    ...rest,
    clips: clips.map((clip) => ({
      ...clip,
      media: media[clip.media] as Media,
      picture: stepsAt(clip.picture),
      sound: stepsAt(clip.sound),
    })),
  };
}
