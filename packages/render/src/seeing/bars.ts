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
import { envelopeOf } from '../analysis/envelope.js';
import type { Workshop } from '../workshop.js';
import { AXIS_HEIGHT, axis } from './axis.js';
import { boxes, type Label, MARGIN, type Mark, type Point, shortened, WIDTH } from './board.js';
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
/** Up to this many spans, each is wide enough to see. More would cover the bar, and so keep their true width. */
const FEW = 100;
const NARROWEST = 2;

const durationOf = ({ clips, rate }: Timeline) => secondsOf(lengthOf(clips), rate);
const xOf = ({ x, width, timeline }: Bar, tick: number) => x + (tick / lengthOf(timeline.clips)) * width;

export function nameOf({ name }: Side, detail: string, at: Point, width = ROOM): Label {
  return { text: `${shortened(name, Math.floor(width / 16))}  ·  ${detail}`, at, size: 16, width };
}

function spansOn(bar: Bar, ranges: readonly Range[]): Box[] {
  return ranges.map(({ start, end }) => {
    const width = Math.max(ranges.length > FEW ? 0 : NARROWEST, xOf(bar, end) - xOf(bar, start));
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

async function waveOn(bar: Bar, workshop: Workshop): Promise<Mark[]> {
  const { timeline } = bar;
  if (!hasAudio(timeline)) return [];
  const { peaks } = await envelopeOf(timeline, { start: 0, end: lengthOf(timeline.clips) }, bar.width, workshop);
  return [{ ...boxes(strokes(peaks, { ...bar, y: bar.y + 4, height: bar.height - 8 }), 'ink'), opacity: 0.6 }];
}

/** Both timelines on one scale, with ribbons between the material that they share. */
export async function bars(a: Side, b: Side, alignment: Alignment, top: number, workshop: Workshop): Promise<Section> {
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
  const shifted = links.filter((link) => moved.some(({ start, end }) => start < link.b.end && link.b.start < end));
  const ribbons = (some: Link[]) => some.map((link) => ribbon(link, upper, lower));
  // What has moved may be altered too, so it takes only the upper half of the bar.
  const halved = spansOn({ ...lower, height: height / 2 }, moved);
  const marks: Mark[] = [
    nameOf(a, formatTime(durationOf(a.timeline)), [MARGIN, top]),
    nameOf(b, formatTime(durationOf(b.timeline)), [MARGIN, lower.y + height + 10]),
    { polygons: ribbons(links), colour: 'bar', opacity: 0.35 },
    { polygons: ribbons(shifted), colour: 'moved', opacity: 0.3 },
    boxes([upper, lower], 'bar'),
    boxes(spansOn(upper, removed), 'removed'),
    boxes(spansOn(lower, moved), 'moved'),
    boxes(spansOn(lower, altered), 'altered'),
    boxes(halved, 'moved'),
    boxes(spansOn(lower, added), 'added'),
    ...(heard ? (await Promise.all([waveOn(upper, workshop), waveOn(lower, workshop)])).flat() : []),
    ...axis({ start: 0, end: longest }, { x: MARGIN, y: axisTop, width: ROOM }),
    ...legend(alignment, legendTop),
  ];
  return { marks, bottom: legendTop + 14 };
}
