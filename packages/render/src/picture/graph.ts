import { Ratio, type Size } from '#core';
import type { Chain } from '../ffmpeg/graph.js';
import { conformFilters, deinterlaceFilters, fitFilters, pixelFormat, type Source, TAGS } from '../probe/conform.js';
import { firstTimestampOf } from '../probe/timing.js';
import type { Filter } from '../steps/filter.js';
import { firstTick, lastTick, type Piece } from './pieces.js';
import type { Scene, Window } from './plan.js';

/** The label of the graph's one output. */
export const PICTURE = 'picture';

const timeBase = ([units, per]: Ratio): Filter => ({ name: 'settb', options: { expr: `${units}/${per}` } });
const tickBase = ([ticks, per]: Ratio): Filter => timeBase([per, ticks]);
const setPts = (expr: string): Filter => ({ name: 'setpts', options: { expr } });
const trim = (options: Filter['options']): Filter => ({ name: 'trim', options });
const fps = (rate: Ratio): Filter => ({ name: 'fps', options: { fps: rate.join('/'), eof_action: 'pass' } });

/** Numbers frames by counting them. One that is missing is then not filled in, and the check finds the chunk short. */
export function numbered(first: number, rate: Ratio): Filter[] {
  return [tickBase(rate), setPts(`N+${first}`), fps(rate)];
}

function steadyTicks(source: Source, { from, to }: Window): Filter[] {
  const bounds = { start_pts: firstTimestampOf(from, source), end_pts: firstTimestampOf(to, source) };
  return [trim(bounds), ...numbered(from, source.rate)];
}

function unsteadyTicks({ origin, rate }: Source, { from, to, tail }: Window): Filter[] {
  // Builds disagree on how long a file's last frame lasts, so it is held for as long as the index says.
  const hold = tail > 0 ? [{ name: 'tpad', options: { stop_mode: 'clone', stop: tail } }] : [];
  return [setPts(`PTS-(${origin})`), fps(rate), ...hold, trim({ start_pts: from, end_pts: to })];
}

/** Decoded frames to conformed ones: one for each tick of the window, with that tick as its timestamp. */
function windowFilters({ source, window }: Scene): Filter[] {
  const ticks = window.steady ? steadyTicks(source, window) : unsteadyTicks(source, window);
  return [...deinterlaceFilters(source), timeBase(source.timeBase), ...ticks, ...conformFilters(source)];
}

/** Repeats or drops frames. Each is stamped with the first output frame to show it, in whole-number arithmetic. */
function retimeFilters(piece: Piece, rate: Ratio): Filter[] {
  const [ticks, frames] = piece.perTick;
  const phase = piece.at[0] * (frames / piece.at[1]) - firstTick(piece) * frames;
  return [setPts(`max(0,ceil((N*${frames}-${phase})/${ticks}))`), fps(rate), trim({ end_pts: piece.length })];
}

/** Steps run on whichever side of the retiming has fewer frames, and see source timestamps on both. */
function shownFilters(piece: Piece, rate: Ratio): Filter[] {
  const pace = Ratio.compare(piece.perTick, Ratio.ONE);
  if (pace === 0) return piece.look.filters;
  if (pace < 0) return [...piece.look.filters, ...retimeFilters(piece, rate)];
  const [ticks, frames] = piece.perTick;
  const sourceTime = setPts(`floor((${piece.at[0] * (frames / piece.at[1])}+N*${ticks})/${frames})`);
  return [...retimeFilters(piece, rate), sourceTime, ...piece.look.filters];
}

function pieceFilters(piece: Piece, { rate }: Source, canvas: Size): Filter[] {
  const { width, height } = piece.look.size;
  return [
    trim({ start_pts: firstTick(piece), end_pts: lastTick(piece) + 1 }),
    ...shownFilters(piece, rate),
    ...(width === canvas.width && height === canvas.height ? [] : fitFilters(canvas)),
    pixelFormat('yuv420p'),
    ...TAGS,
  ];
}

/** The graph that draws a scene from input 0, and then applies `finish`. */
export function sceneGraph(scene: Scene, canvas: Size, finish: Filter[]): Chain[] {
  const { source, pieces } = scene;
  const inputs = [`0:${source.stream}`];
  const branches = pieces.map((piece) => pieceFilters(piece, source, canvas));
  if (branches.length === 1) {
    return [{ inputs, filters: [...windowFilters(scene), ...branches.flat(), ...finish], outputs: [PICTURE] }];
  }
  const labels = (name: string) => pieces.map((_, position) => `${name}${position}`);
  const split = { name: 'split', options: { outputs: pieces.length } };
  const concat = { name: 'concat', options: { n: pieces.length } };
  return [
    { inputs, filters: [...windowFilters(scene), split], outputs: labels('source') },
    ...branches.map((filters, position) => ({
      inputs: [`source${position}`],
      filters: [...filters, setPts('N')],
      outputs: [`piece${position}`],
    })),
    { inputs: labels('piece'), filters: [concat, ...finish], outputs: [PICTURE] },
  ];
}
