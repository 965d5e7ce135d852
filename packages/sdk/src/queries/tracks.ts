import {
  blame,
  CutlogError,
  editsOfEdges,
  type Media,
  playing,
  previewOf,
  quote,
  Ratio,
  rowsOfTracks,
  type Span,
  secondsOf,
  type Timeline,
  TimeParser,
  type TrackRow,
  timelineOf,
  tracksOf,
} from '#core';
import type { CallContext } from '../project/context.js';

const FRAME_SIDE = 160;
const ROUNDING = 1e-6;

export interface Tracks {
  rows: TrackRow[];
  /** The sources of the main clips and cutaways that have a picture, each with its width over its height. */
  shapes: Record<string, number>;
}

export interface Origin {
  /** The file that plays there, and the moment of it. Titles and captions have none. */
  source?: { name: string; time: number };
  /** Their ids, newest first. */
  edits: string[];
}

function picturesIn(timeline: Timeline): Media[] {
  const cutaways = tracksOf(timeline).flatMap(({ kind, clips }) => (kind === 'cutaway' ? clips : []));
  const sources = new Set([...playing(timeline.clips), ...cutaways].map(({ clip }) => clip.media));
  return [...sources].filter(({ size, generated }) => size && !generated);
}

export function readTracks({ ref }: { ref: string }, { project }: CallContext): Tracks {
  const timeline = project.refs.timeline(ref);
  const shapes = picturesIn(timeline).flatMap(({ sha256, size }) => (size ? [[sha256, size.width / size.height]] : []));
  return { rows: rowsOfTracks(timeline), shapes: Object.fromEntries(shapes) };
}

/** The frame is the source's own, with no edit on it, so every timeline that plays it shares one file in the cache. */
export async function drawSourceFrame(
  { ref, source, time }: { ref: string; source: string; time: number },
  { project, renderer, options: { signal } }: CallContext,
): Promise<{ path: string }> {
  const found = picturesIn(project.refs.timeline(ref)).find(({ sha256 }) => sha256 === source);
  if (!found) {
    throw new CutlogError('INVALID_PARAMS', `No clip of ${quote(ref)} shows the source ${quote(source)}`, {
      hint: '`timeline` lists the clips with their sources',
    });
  }
  const { reversed, frozen, ...media } = found;
  const tick = Math.min(Math.round(time * Ratio.toNumber(media.rate)), media.length - 1);
  return (await renderer.load()).frame(previewOf(timelineOf(media), FRAME_SIDE), tick, { signal });
}

export async function readPeaks(
  { ref, count, ...span }: Span & { ref: string; count: number },
  { project, renderer, options: { signal } }: CallContext,
): Promise<number[]> {
  return (await renderer.load()).peaks(project.refs.timeline(ref), { span, count, signal });
}

/** What `blame` says of one thing: the main clip with the edits that cut it, or else what the edit `record` added. */
export function findOrigin(
  { ref, time, record }: { ref: string; time: number; record?: string },
  { project: { refs, store } }: CallContext,
): Origin {
  const id = refs.edit(ref);
  const [timeline, chain] = [store.timelines.at(id), store.views.chain(id)];
  // The frame that shows at that time: the nearest may belong to the next clip.
  const showing = secondsOf(Math.floor(time * Ratio.toNumber(timeline.rate) + ROUNDING), timeline.rate);
  const tick = new TimeParser(timeline).tick(showing, 'origin.time');
  const [main, ...added] = blame(timeline, tick, chain);
  const part = record === undefined ? main : added.find(({ by }) => by[0] === record);
  const own = record === undefined ? editsOfEdges(timeline, tick, chain, (edit) => store.timelines.at(edit)) : [record];
  const edits = new Set([...own, ...(part?.by ?? [])]);
  return {
    source: part && { name: part.name, time: part.sourceTime },
    edits: chain.filter((edit) => edits.has(edit)).reverse(),
  };
}
