import type { Pairing, Span } from '#sdk';

export type Side = 'a' | 'b';

export const otherThan = (side: Side): Side => (side === 'a' ? 'b' : 'a');
export const lengthOf = ({ start, end }: Span) => end - start;

/** The other side's position, and how fast it runs for each second of this one: 0 if it lacks the material, below 0 if backwards. */
export function across(links: Pairing['links'], side: Side, time: number): { time: number; pace: number } {
  // Timelines that share no material can only be compared at equal times.
  if (links.length === 0) return { time, pace: 1 };
  const other = otherThan(side);
  const begun = links.filter((link) => link[side].start <= time && (link.repeatOn ?? side) === side);
  const link = begun.reduce((latest, each) => (latest && latest[side].end >= each[side].end ? latest : each), begun[0]);
  if (!link) return { time: 0, pace: 0 };
  if (time >= link[side].end) return { time: link[other].end, pace: 0 };
  const pace = lengthOf(link[other]) / lengthOf(link[side]);
  const passed = (time - link[side].start) * pace;
  return link.reversed ? { time: link[other].end - passed, pace: -pace } : { time: link[other].start + passed, pace };
}

export const KINDS = ['removed', 'added', 'moved', 'altered'] as const;

export interface Difference extends Span {
  kind: (typeof KINDS)[number];
  side: Side;
}

export const sideOf = (kind: Difference['kind']): Side => (kind === 'removed' ? 'a' : 'b');

export function differencesIn(pairing: Pairing): Difference[] {
  return KINDS.flatMap((kind) => pairing[kind].map((span) => ({ ...span, kind, side: sideOf(kind) })));
}
