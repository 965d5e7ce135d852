import {
  align,
  clipsOf,
  compare,
  type Facts,
  type Format,
  factsOfOutput,
  type Link,
  onCommonFrame,
  outputOf,
  type Placement,
  type Range,
  type Span,
  secondsOf,
  type Timeline,
  type TimelineClip,
} from '#core';
import type { CallContext } from '../project/context.js';

export interface PairingSide {
  id: string;
  format: Format;
  /** Of the file that it renders to. */
  facts: Facts;
  clips: TimelineClip[];
  /** For two stills of one source: where this one lies, so that the same point of both is in one place. */
  placement?: Placement;
}

/** Two timelines side by side. `removed` lies on the first, and the other spans on the second. */
export interface Pairing extends Record<'removed' | 'added' | 'altered' | 'moved', Span[]> {
  a: PairingSide | null;
  b: PairingSide;
  summary: string;
  links: (Omit<Link, 'a' | 'b'> & { a: Span; b: Span })[];
}

function sideOf(id: string, timeline: Timeline, format?: Format): PairingSide {
  const output = outputOf(timeline, format);
  return { id, format: output.format, facts: factsOfOutput(timeline, output), clips: clipsOf(timeline) };
}

const spanOn =
  ({ rate }: Timeline) =>
  ({ start, end }: Range): Span => ({ start: secondsOf(start, rate), end: secondsOf(end, rate) });

export function pairTimelines(params: { a?: string; b: string; format?: Format }, { project }: CallContext): Pairing {
  const second = project.refs.timeline(params.b);
  const b = sideOf(project.refs.edit(params.b), second, params.format);
  const alone = { a: null, b, links: [], removed: [], added: [], altered: [], moved: [] };
  if (params.a === undefined) return { ...alone, summary: compare(null, second).summary };
  const first = project.refs.timeline(params.a);
  const sides = { a: sideOf(project.refs.edit(params.a), first), b, summary: compare(first, second).summary };
  if (first.kind === 'image' && second.kind === 'image') {
    const laid = onCommonFrame(first, second);
    return { ...alone, ...sides, a: { ...sides.a, placement: laid?.a }, b: { ...b, placement: laid?.b } };
  }
  if (first.kind === 'image' || second.kind === 'image') return { ...alone, ...sides };
  const [found, onA, onB] = [align(first, second), spanOn(first), spanOn(second)];
  return {
    ...sides,
    links: found.links.map((link) => ({ ...link, a: onA(link.a), b: onB(link.b) })),
    removed: found.removed.map(onA),
    added: found.added.map(onB),
    altered: found.altered.map(onB),
    moved: found.moved.map(onB),
  };
}
