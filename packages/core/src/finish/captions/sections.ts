import { isSame } from '../../json.js';
import { Ratio } from '../../time/ratio.js';
import type { Ticks } from '../../time/ticks.js';
import type { PlacedCue } from '../../words/place.js';

/** Passages that overlap in time, or one alone. Its captions are laid out without regard to any other's. */
export interface Section {
  /** The same after an edit, as long as its first cue is. */
  name: string;
  /** The tick in which its first cue starts. */
  origin: Ticks;
  passages: PlacedCue[][];
}

/** The passages, divided wherever all that came before has ended. */
export function sectionsOf(passages: readonly PlacedCue[][]): Section[] {
  const laterStarts: Ratio[] = [];
  let earliest: Ratio | undefined;
  for (const passage of passages.toReversed()) {
    for (const { start } of passage) earliest = Ratio.min(earliest ?? start, start);
    laterStarts.push(earliest as Ratio);
  }
  const sections: Section[] = [];
  let latest = Ratio.ZERO;
  for (const passage of passages) {
    const [last, { line, index, start }] = [sections.at(-1), passage[0] as PlacedCue];
    const overlaps = Ratio.compare(laterStarts.pop() as Ratio, latest) < 0;
    if (last && overlaps) last.passages.push(passage);
    else sections.push({ name: `${line} ${index}`, origin: Ratio.floor(start), passages: [passage] });
    for (const { end } of passage) latest = Ratio.max(latest, end);
  }
  return sections;
}

/** Whether one section is the other, moved by whole ticks. */
export function isMoved(before: Section, after: Section): boolean {
  const shift = after.origin - before.origin;
  const isShifted = (a: Ratio, b: Ratio) => a[1] === b[1] && b[0] - a[0] === shift * a[1];
  const isSameCue = (a: PlacedCue, b: PlacedCue) =>
    a.text === b.text &&
    isShifted(a.start, b.start) &&
    isShifted(a.end, b.end) &&
    a.speaker === b.speaker &&
    a.top === b.top &&
    a.language === b.language &&
    isSame(a.emphasis, b.emphasis);
  const isSamePassage = (cues: PlacedCue[], at: number) => {
    const others = after.passages[at];
    return cues.length === others?.length && cues.every((cue, index) => isSameCue(cue, others[index] as PlacedCue));
  };
  return before.passages.length === after.passages.length && before.passages.every(isSamePassage);
}
