import type { Paragraph, ParagraphWord, Span } from '#sdk';

/** A word stays marked for this many seconds of the pause that follows it. */
const LINGER = 0.5;
/** Players keep time less finely than transcripts do. */
const SLACK = 0.002;

/** The words of all paragraphs, numbered in reading order. */
export interface Words {
  all: ParagraphWord[];
  /** The number of each paragraph's first word. */
  firsts: number[];
}

export function numbered(paragraphs: readonly Paragraph[]): Words {
  const [all, firsts]: [ParagraphWord[], number[]] = [[], []];
  for (const { words } of paragraphs) firsts.push(all.push(...words) - words.length);
  return { all, firsts };
}

/** The number of the word that is heard, or -1. Of two that are said at once, it is the one that began last. */
export function spokenAt({ all }: Words, time: number): number {
  let [found, began] = [-1, -1];
  all.forEach(({ start, end, cut }, number) => {
    if (!cut && start >= began && start <= time + SLACK && time < end + LINGER) [found, began] = [number, start];
  });
  return found;
}

/** Where a key leads from a word, if it is one that moves. */
export function wordAfterKey({ all, firsts }: Words, from: number, key: string): number | undefined {
  const last = all.length - 1;
  const targets: Record<string, number> = {
    ArrowLeft: Math.max(from - 1, 0),
    ArrowRight: Math.min(from + 1, last),
    ArrowUp: firsts.findLast((first) => first < from) ?? 0,
    ArrowDown: firsts.find((first) => first > from) ?? last,
    Home: 0,
    End: last,
  };
  return targets[key];
}

/** The time that two words and all between them take. */
export function spanOf({ all }: Words, one: number, other: number): Span {
  const words = all.slice(Math.min(one, other), Math.max(one, other) + 1);
  return {
    start: words.reduce((first, { start }) => Math.min(first, start), Number.POSITIVE_INFINITY),
    end: words.reduce((last, { end }) => Math.max(last, end), 0),
  };
}

export function wordOf(target: EventTarget | null): number | undefined {
  const number = target instanceof HTMLElement ? target.dataset.word : undefined;
  return number === undefined ? undefined : Number(number);
}

/** The last and the first word that the pointer has selected in a box, if any. */
export function selectedWords(box: Element | null): [last: number, first: number] | undefined {
  const selection = getSelection();
  if (!box || !selection || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  // A selection that only touches the edge of a word holds none of it.
  const holds = ({ firstChild: text, textContent }: Element) =>
    text && range.comparePoint(text, 1) >= 0 && range.comparePoint(text, (textContent ?? '').length - 1) <= 0;
  const words = [...box.querySelectorAll('[data-word]')].filter(holds);
  const [first, last] = [wordOf(words[0] ?? null), wordOf(words.at(-1) ?? null)];
  return first === undefined || last === undefined ? undefined : [last, first];
}
