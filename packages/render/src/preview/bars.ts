import {
  type Alignment,
  type Box,
  formatTime,
  hasAudio,
  type Link,
  lengthOf,
  type Range,
  secondsOf,
  type Timeline,
} from '#core';
import { measurePeaks } from '../analysis/peaks.js';
import type { RenderContext } from '../context.js';
import { AXIS_HEIGHT, axis } from './axis.js';
import { boxes, type Label, MARGIN, type Mark, type Point, shortened, WIDTH } from './drawing.js';
import { DIFFERENCES } from './moments.js';
import { strokes } from './waveform.js';

export interface Side {
  name: string;
  timeline: Timeline;
}

/** Marks, and where the room below them starts. */
export interface Section {
  marks: Mark[];
  bottom: number;
}

interface Bar extends Box {
  timeline: Timeline;
}

const ROOM = WIDTH - 2 * MARGIN;
const [NAME_HEIGHT, RIBBON_HEIGHT, LEGEND_PITCH] = [26, 44, 150];
const NARROWEST = 2;
/** Narrow spans are widened to be seen, but not so far that together they cover more than this share of a bar. */
const MOST_WIDENED = 0.3;

const durationOf = ({ clips, rate }: Timeline) => secondsOf(lengthOf(clips), rate);
const xOf = ({ x, width, timeline }: Bar, tick: number) => x + (tick / lengthOf(timeline.clips)) * width;

export function nameOf({ name }: Side, detail: string, at: Point, width = ROOM): Label {
  return { text: `${shortened(name, Math.floor(width / 16))}  ·  ${detail}`, at, size: 16, width };
}

function spansOn(bar: Bar, ranges: readonly Range[]): Box[] {
  const narrowest = Math.min(NARROWEST, (bar.width * MOST_WIDENED) / ranges.length);
  return ranges.map(({ start, end }) => {
    const width = Math.max(narrowest, xOf(bar, end) - xOf(bar, start));
    return { x: Math.min(xOf(bar, start), bar.x + bar.width - width), y: bar.y, width, height: bar.height };
  });
}

function ribbon({ a, b }: Link, upper: Bar, lower: Bar): Point[] {
  const [top, bottom] = [upper.y + upper.height, lower.y];
  return [
    [xOf(upper, a.start), top],
    [xOf(upper, a.end), top],
    [xOf(lower, b.end), bottom],
    [xOf(lower, b.start), bottom],
  ];
}

function legend(alignment: Alignment, y: number): Mark[] {
  const entries = DIFFERENCES.map((colour) => ({ colour, text: `${colour} (${alignment[colour].length})` }));
  return [...entries, { colour: 'bar' as const, text: 'kept' }].flatMap(({ colour, text }, index): Mark[] => {
    const x = MARGIN + index * LEGEND_PITCH;
    return [boxes([{ x, y, width: 12, height: 12 }], colour), { text, at: [x + 20, y], colour: 'faint' }];
  });
}

/** On one scale, on which the louder fills its bar. */
async function layOutWaves(both: readonly Bar[], context: RenderContext): Promise<Mark[]> {
  const peaksOf = async ({ timeline, width }: Bar) =>
    hasAudio(timeline)
      ? (await measurePeaks(timeline, { start: 0, end: lengthOf(timeline.clips) }, width, context)).peaks
      : [];
  const peaks = await Promise.all(both.map(peaksOf));
  const loudest = Math.max(...peaks.flat()) || 1;
  return both.map((bar, index) => {
    const levels = (peaks[index] ?? []).map((peak) => peak / loudest);
    return { ...boxes(strokes(levels, { ...bar, y: bar.y + 8, height: bar.height - 16 }), 'ink'), opacity: 0.55 };
  });
}

/** Both timelines on one scale, with ribbons between the material that they share. */
export async function layOutBars(
  a: Side,
  b: Side,
  alignment: Alignment,
  top: number,
  context: RenderContext,
): Promise<Section> {
  const heard = [a, b].some(({ timeline }) => timeline.kind === 'audio');
  const height = heard ? 96 : 32;
  const longest = Math.max(durationOf(a.timeline), durationOf(b.timeline));
  const barOf = ({ timeline }: Side, y: number): Bar => {
    const width = Math.max(NARROWEST, Math.round((durationOf(timeline) / longest) * ROOM));
    return { timeline, x: MARGIN, y, width, height };
  };
  const upper = barOf(a, top + NAME_HEIGHT);
  const lower = barOf(b, upper.y + height + RIBBON_HEIGHT);
  const axisTop = lower.y + height + NAME_HEIGHT + 14;
  const legendTop = axisTop + AXIS_HEIGHT + 18;

  const { links, removed, added, altered, moved } = alignment;
  const shifted = links.filter(
    (link) => !link.repeatOn && moved.some(({ start, end }) => start < link.b.end && link.b.start < end),
  );
  const ribbons = (some: Link[]) => some.map((link) => ribbon(link, upper, lower));
  // What has moved may be altered too, so it takes only the upper half of the bar.
  const halved = spansOn({ ...lower, height: height / 2 }, moved);
  const marks: Mark[] = [
    nameOf(a, formatTime(durationOf(a.timeline)), [MARGIN, top]),
    nameOf(b, formatTime(durationOf(b.timeline)), [MARGIN, lower.y + height + 10]),
    { polygons: ribbons(links.filter(({ repeatOn }) => !repeatOn)), colour: 'bar', opacity: 0.35 },
    { polygons: ribbons(shifted), colour: 'moved', opacity: 0.3 },
    boxes([upper, lower], 'bar'),
    boxes(spansOn(upper, removed), 'removed'),
    boxes(spansOn(lower, moved), 'moved'),
    boxes(spansOn(lower, altered), 'altered'),
    boxes(halved, 'moved'),
    boxes(spansOn(lower, added), 'added'),
    ...(heard ? await layOutWaves([upper, lower], context) : []),
    ...axis({ start: 0, end: longest }, { x: MARGIN, y: axisTop, width: ROOM }),
    ...legend(alignment, legendTop),
  ];
  return { marks, bottom: legendTop + 14 };
}
