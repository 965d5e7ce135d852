import { Ratio } from '../../time/ratio.js';
import type { Box } from '../../timeline/media.js';
import type { CueList, Range } from '../../timeline/ops.js';
import type { BuiltInSteps, ResolvedTextStyle } from '../../timeline/steps.js';
import type { CaptionText, StyledText } from '../../timeline/styled-text.js';
import { fromRuns, textRuns } from '../../words/emphasis.js';
import { breakCosts, type Caption, type Following, shownRanges } from './divide.js';
import { emsOf, paddingOf } from './estimate.js';
import { type CaptionLayout, withPreset } from './presets.js';

/** A caption for as long as it looks the same. */
export interface ShownCaption extends CaptionText, Range {
  highlight?: BuiltInSteps['text']['highlight'];
  /** Its place among the captions. It keeps that in a stack, whichever word is said. */
  order?: number;
  /** What it must not cover at any time that it is on screen, so that it does not jump while it is read. */
  titles?: Box[];
}

const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
/** The ems that heavy type adds to each letter. */
const HEAVIER = 0.055;

function inBold(styled: StyledText): StyledText {
  const { text, emphasis } = styled;
  if (emphasis) return fromRuns(textRuns(styled).map((run) => ({ ...run, bold: true })));
  return { text, emphasis: [{ start: 0, end: text.length, bold: true }] };
}

/** Breaks a caption that needs two lines where a phrase ends. One that needs more is left to the renderer. */
function inTwoLines(caption: Caption, style: ResolvedTextStyle, heavy: boolean, rate: Ratio): Caption {
  const { text, words } = caption;
  const room = (style.area.width - paddingOf(style).across) / style.size;
  const widthOf = (line: string) => emsOf(line) + (heavy ? HEAVIER * line.length : 0);
  if (text.includes('\n') || widthOf(text) <= room) return caption;
  const costs = breakCosts(caption, rate);
  const [best] = words
    .slice(1)
    .flatMap(({ from }, index) => {
      const to = words[index]?.to ?? 0;
      const [upper, lower] = [widthOf(text.slice(0, to)), widthOf(text.slice(from))];
      // Each line takes its direction from its first letter.
      const keepsDirection = RIGHT_TO_LEFT.test(text) === RIGHT_TO_LEFT.test(text.slice(from));
      const cost = (costs[index] ?? 0) + (10 * Math.abs(upper - lower)) / (upper + lower);
      return keepsDirection && Math.max(upper, lower) <= room ? [{ to, from, cost }] : [];
    })
    .sort((a, b) => a.cost - b.cost);
  if (!best) return caption;
  const shift = 1 - (best.from - best.to);
  return {
    ...caption,
    ...fromRuns([...textRuns(caption, 0, best.to), { text: '\n' }, ...textRuns(caption, best.from)]),
    words: words.map((word) =>
      word.from < best.from ? word : { ...word, from: word.from + shift, to: word.to + shift },
    ),
  };
}

/** All that the drawing of captions depends on, but for the captions and what lies under them. */
export interface CaptionDesign {
  list: CueList;
  layout: CaptionLayout;
  style: ResolvedTextStyle;
  rate: Ratio;
}

/** Each caption as it is drawn, in order of their starts. With a highlight it comes once for each word. */
export function shownCaptions(
  captions: readonly Caption[],
  following: Following | undefined,
  { list, layout, style, rate }: CaptionDesign,
  titlesIn: (range: Range) => Box[],
): ShownCaption[] {
  const { highlight: color, heavy = false } = withPreset(layout);
  const ranges = shownRanges(captions, list, rate, following);
  const shown = captions.flatMap((whole, index): ShownCaption[] => {
    const range = ranges[index] as Range;
    const caption = inTwoLines(whole, style, heavy, rate);
    const { text, emphasis } = heavy ? inBold(caption) : caption;
    const { top, words } = caption;
    const titles = titlesIn(range);
    if (!color || words.length === 0) return [{ text, emphasis, top, titles, order: index, ...range }];
    let end = range.start;
    return words.map(({ from, to }, at) => {
      const [start, next] = [end, words[at + 1]];
      end = next ? Math.min(range.end, Math.max(start, Ratio.round(next.start))) : range.end;
      return { text, emphasis, top, titles, order: index, start, end, highlight: { start: from, end: to, color } };
    });
  });
  return shown.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start);
}
