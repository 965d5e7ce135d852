import { canonical, Ratio, type Ticks } from '#core';
import type { RenderContext } from '../../../context.js';
import { STANDARD } from '../../../filtergraph/working-format.js';
import { positionAt } from '../../../source/video/packet-index.js';
import { firstTick, lastTick, type Piece, slice } from '../pieces.js';
import {
  type Chunk,
  type Encoding,
  type IndexedSource,
  mergeNeighbours,
  planChunks,
  type ResolvedClip,
} from '../plan.js';
import { type CopyableTrack, findCopyableTrack, type GopSpan, type Obstacle, type Packets } from './copyable-track.js';
import { headOf } from './head.js';
import { restarted } from './restart.js';
import type { Seam } from './seam.js';
import { shortcutsFor } from './shortcuts.js';

/** GOPs that go from a source into the render as they are. The last may be only the head of one. */
export interface Copy {
  method: 'copy';
  reason: 'untouched';
  copyable: CopyableTrack;
  spans: (GopSpan & Packets)[];
  frames: Ticks;
}

export type CopyableTracks = ReadonlyMap<IndexedSource, CopyableTrack | { obstacle: Obstacle }>;

function isUntouched({ chain, perTick }: Piece): boolean {
  return chain.filters.length === 0 && Ratio.equal(perTick, Ratio.ONE);
}

function fits({ indexed: { source } }: ResolvedClip, { size, rate }: Encoding): boolean {
  return source.size.width === size.width && source.size.height === size.height && Ratio.equal(source.rate, rate);
}

/** What the finished file may hold. */
export interface CopyLimits {
  /** Frames that a player has to turn. */
  rotation: boolean;
  /** Frames that last for several ticks. */
  heldFrames: boolean;
}

function withinLimits(
  copyable: CopyableTrack | { obstacle: Obstacle },
  { rotation, heldFrames }: CopyLimits,
): CopyableTrack | { obstacle: Obstacle } {
  if ('obstacle' in copyable) return copyable;
  if (copyable.seam.rotation && !rotation) return { obstacle: 'rotated' };
  if (heldFrames) return copyable;
  const spans = copyable.spans.map((span): GopSpan => {
    const { tick, frames } = span;
    return 'order' in span && span.order.length < frames ? { tick, frames, obstacle: 'constant rate' } : span;
  });
  return { ...copyable, spans };
}

/** Scans the sources that have untouched frames, and only those. */
export async function findCopyableTracks(
  clips: readonly ResolvedClip[],
  encoding: Encoding,
  context: RenderContext,
  limits: CopyLimits = { rotation: true, heldFrames: true },
): Promise<CopyableTracks> {
  const copyables = new Map<IndexedSource, CopyableTrack | { obstacle: Obstacle }>();
  const target = { codec: encoding.codec, working: encoding.working ?? STANDARD };
  for (const clip of encoding.copy ? clips : []) {
    const { stillFrame, reversed } = clip.indexed.source;
    if (copyables.has(clip.indexed) || stillFrame || reversed || !isUntouched(clip.piece)) continue;
    const copyable = fits(clip, encoding) && (await findCopyableTrack(clip.indexed.source, target, context));
    copyables.set(clip.indexed, copyable ? withinLimits(copyable, limits) : { obstacle: 'unlike the other sources' });
  }
  return copyables;
}

export function spansOver({ spans }: CopyableTrack, piece: Piece): GopSpan[] {
  const at = (tick: Ticks) => positionAt(spans, tick, (span) => span.tick);
  return spans.slice(at(firstTick(piece)), at(lastTick(piece)) + 1);
}

/** A clip as the GOPs that it plays from their start, and what lies around them. */
function divide(clip: ResolvedClip, copyable: CopyableTrack): (ResolvedClip | Copy)[] {
  const { piece } = clip;
  const parts: (ResolvedClip | Copy)[] = [];
  let done = 0;
  const encodeUpTo = (end: Ticks) => end > done && parts.push({ ...clip, piece: slice(piece, done, end) });
  for (const whole of spansOver(copyable, piece)) {
    if ('obstacle' in whole) continue;
    const follows = done > 0 && whole.tick - firstTick(piece) === done;
    const usable = follows ? whole : restarted(whole);
    const start = usable.tick - firstTick(piece);
    const span = start < done ? undefined : headOf(usable, piece.length - start);
    if (!span) continue;
    encodeUpTo(start);
    const last = parts.at(-1);
    if (last && 'spans' in last) {
      last.spans.push(span);
      last.frames += span.frames;
    } else parts.push({ method: 'copy', reason: 'untouched', copyable, spans: [span], frames: span.frames });
    done = start + span.frames;
  }
  encodeUpTo(piece.length);
  return parts;
}

/** Equal for sources whose packets can stand in one track. */
export const kindOf = ({ sets, seam }: CopyableTrack): string => canonical([sets, seam]);

/** One track has one description, so of sources that differ in theirs, those that give the most frames are copied. */
function chooseKind(copies: readonly Copy[]): Set<CopyableTrack> {
  const kinds = new Map<string, { copyables: Set<CopyableTrack>; frames: Ticks }>();
  for (const { copyable, frames } of copies) {
    const key = kindOf(copyable);
    const kind = kinds.get(key) ?? { copyables: new Set(), frames: 0 };
    kinds.set(key, { copyables: kind.copyables.add(copyable), frames: kind.frames + frames });
  }
  return [...kinds.values()].sort((a, b) => b.frames - a.frames)[0]?.copyables ?? new Set();
}

const trackOf = ({ source }: Chunk, copyables: CopyableTracks) =>
  [...copyables].find(([indexed]) => indexed.source === source)?.[1];

function obstacleTo(chunk: Chunk, copyables: CopyableTracks, chosen: ReadonlySet<CopyableTrack>): Obstacle | undefined {
  const copyable = trackOf(chunk, copyables);
  if (!copyable || 'obstacle' in copyable) return copyable?.obstacle;
  const obstacles = chunk.pieces
    .flatMap((piece) => spansOver(copyable, piece))
    .flatMap((span) => ('obstacle' in span ? span.obstacle : []));
  if (obstacles.includes('damaged')) return 'damaged';
  return obstacles[0] ?? (chosen.size === 0 || chosen.has(copyable) ? 'cut inside a GOP' : 'unlike the other sources');
}

/** Where no step needs BT.709, frames keep their matrix: a trip there and back would shift their colours. */
function asSeam(chunk: Chunk, seam: Seam): Chunk {
  const { source, pieces, encoding } = chunk;
  const { matrix, transfer, gamut } = source.colour;
  const plain = transfer === 'sdr' && gamut === 'bt709' && pieces.every(({ chain }) => chain.filters.length === 0);
  if (!plain || matrix !== seam.colour.matrix) return { ...chunk, encoding: { ...encoding, seam } };
  return {
    ...chunk,
    source: { ...source, colour: { ...source.colour, matrix: 'bt709' } },
    encoding: { ...encoding, seam: { ...seam, colour: { ...seam.colour, matrix: 'bt709' } } },
  };
}

/** The parts that, end to end, are the picture. Each says why it is copied or encoded. */
export function planPicture(
  clips: readonly ResolvedClip[],
  copyables: CopyableTracks,
  encoding: Encoding,
): (Chunk | Copy)[] {
  const divided = mergeNeighbours(clips).map(
    (clip): { clip: ResolvedClip; copyable?: CopyableTrack; parts: (ResolvedClip | Copy)[] } => {
      const copyable = isUntouched(clip.piece) ? copyables.get(clip.indexed) : undefined;
      return copyable && 'spans' in copyable
        ? { clip, copyable, parts: divide(clip, copyable) }
        : { clip, parts: [clip] };
    },
  );
  const chosen = chooseKind(divided.flatMap(({ parts }) => parts.filter((part) => 'spans' in part)));
  const [lead] = chosen;

  const plan: (Chunk | Copy)[] = [];
  const waiting: ResolvedClip[] = [];
  const encodeWaiting = () => {
    for (const chunk of planChunks(waiting.splice(0), encoding)) {
      const obstacle = obstacleTo(chunk, copyables, chosen);
      const track = trackOf(chunk, copyables);
      const isPlain =
        chunk.reason === 'settings' &&
        obstacle === 'cut inside a GOP' &&
        track &&
        'spans' in track &&
        chosen.has(track);
      const shortcuts =
        isPlain &&
        shortcutsFor(
          chunk,
          chunk.pieces.flatMap((piece) => spansOver(track, piece)),
          track.seam,
        );
      const planned = lead ? asSeam(chunk, { ...lead.seam, ...shortcuts }) : chunk;
      // The decoder may lose damaged frames, so those before them are held, as at a variable rate.
      if (obstacle === 'damaged')
        plan.push({ ...planned, reason: obstacle, window: { ...chunk.window, steady: false } });
      else plan.push({ ...planned, reason: (chunk.reason === 'settings' && obstacle) || chunk.reason });
    }
  };
  for (const part of divided.flatMap(({ clip, copyable, parts }) =>
    copyable && chosen.has(copyable) ? parts : [clip],
  )) {
    if ('spans' in part) {
      encodeWaiting();
      plan.push(part);
    } else waiting.push(part);
  }
  encodeWaiting();
  return plan;
}
