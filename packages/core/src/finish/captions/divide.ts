import { Ratio } from '../../time/ratio.js';
import type { Ticks } from '../../time/ticks.js';
import type { CueList, Range } from '../../timeline/ops.js';
import type { CaptionText, StyledText } from '../../timeline/styled-text.js';
import type { Timeline } from '../../timeline/timeline.js';
import { fromRuns, sliced, textRuns } from '../../words/emphasis.js';
import { joinWords, LINE } from '../../words/lines.js';
import { breakCost, closesSentence, groupEnds, leadsOn, type TextSpan, wordSpans } from '../../words/phrases.js';
import type { PlacedCue } from '../../words/place.js';
import { publishableCues } from '../../words/publishable.js';
import { captionsOf, cuesByCaption } from '../../words/spoken.js';
import { type CaptionLayout, withPreset } from './presets.js';

export interface CaptionWord extends TextSpan {
  start: Ratio;
  end: Ratio;
}

/** A caption as it is shown, with the place and the time of each word. */
export interface Caption extends CaptionText, Pick<PlacedCue, 'start' | 'end' | 'language'> {
  words: CaptionWord[];
}

/** A longer sentence is divided where its stored lines end, so that a cut changes only the captions near it. */
const LONGEST_PASSAGE = 30;
/** A stray word joins a neighbour that is at most this many seconds away. */
const STRAY_REACH = 1.5;
/** A gap shorter than this many seconds would be seen as a blink. */
const BLINK = 0.5;

/** Subtracted exactly, or a pause right at a limit would change sides when a cut elsewhere moves it. */
const secondsBetween = (before: { end: Ratio }, after: { start: Ratio }, rate: Ratio) =>
  Ratio.toNumber(Ratio.div(Ratio.sub(after.start, before.end), rate));

const haveOneVoice = (a: Following, b: Following) => a.speaker === b.speaker && a.top === b.top;

const goesOn = (before: PlacedCue, next: PlacedCue, rate: Ratio) =>
  haveOneVoice(before, next) &&
  !closesSentence(before.text) &&
  Math.abs(secondsBetween(before, next, rate)) <= LINE.pause;

/** Moves an "of the" from the end of a line to the start of the next. Lines that a caption file gave are its author's. */
function withoutDangling(lines: PlacedCue[][], rate: Ratio): PlacedCue[][] {
  for (const [index, line] of lines.entries()) {
    const [last, next] = [line.at(-1) as PlacedCue, lines[index + 1]];
    if (!next || last.estimated || !goesOn(last, next[0] as PlacedCue, rate)) continue;
    next.unshift(...line.splice(line.findLastIndex(({ text, language }) => !leadsOn(text, language)) + 1));
  }
  return lines.filter((line) => line.length > 0);
}

/** Joins the lines of each sentence, since they were divided by length alone. */
function bySentence(lines: readonly PlacedCue[][], rate: Ratio): PlacedCue[][] {
  const sentences: PlacedCue[][][] = [];
  for (const line of lines) {
    const [before, first] = [sentences.at(-1)?.at(-1)?.at(-1), line[0] as PlacedCue];
    if (before && goesOn(before, first, rate)) sentences.at(-1)?.push(line);
    else sentences.push([line]);
  }
  return sentences.flatMap((sentence) => (sentence.flat().length > LONGEST_PASSAGE ? sentence : [sentence.flat()]));
}

/** Gives a word that is all that is left of its line to the nearer passage beside it. */
function withoutStrays(passages: readonly PlacedCue[][], timeline: Timeline): PlacedCue[][] {
  const hadCompany = ({ line, index }: PlacedCue) => {
    const cues = timeline.words[Number.parseInt(line, 10)]?.cues ?? [];
    return [index - 1, index + 1].some((other) => cues[other]?.line === cues[index]?.line);
  };
  const distance = (before?: PlacedCue, after?: PlacedCue) =>
    before && after && haveOneVoice(before, after) ? Math.abs(secondsBetween(before, after, timeline.rate)) : Infinity;
  const kept: PlacedCue[][] = [];
  let carried: PlacedCue[] = [];
  for (const [index, own] of passages.entries()) {
    const passage = [...carried, ...own];
    const word = passage[0] as PlacedCue;
    carried = [];
    const isStray = passage.length === 1 && hadCompany(word) && wordSpans(word.text).length === 1;
    const back = isStray ? distance(kept.at(-1)?.at(-1), word) : Infinity;
    const ahead = isStray ? distance(word, passages[index + 1]?.[0]) : Infinity;
    if (Math.min(back, ahead) > STRAY_REACH) kept.push(passage);
    else if (back <= (closesSentence(word.text) ? STRAY_REACH : ahead)) kept.at(-1)?.push(word);
    else carried = passage;
  }
  return kept;
}

/** The languages whose capitals differ from Unicode's default. Asking by language is many times slower. */
const OWN_CAPITALS = /^(tr|az|lt|el|hy)\b/;

function inCapitals(cue: PlacedCue, language = 'und'): StyledText {
  const upper = (text: string) => (OWN_CAPITALS.test(language) ? text.toLocaleUpperCase(language) : text.toUpperCase());
  return cue.emphasis
    ? fromRuns(textRuns(cue).map((run) => ({ ...run, text: upper(run.text) })))
    : { text: upper(cue.text) };
}

/** The cues as one caption. Words that share a cue share its time, by their length. */
function captionFrom(cues: readonly PlacedCue[], uppercase: boolean | undefined, spokenIn?: string): Caption {
  const { start, speaker, top, language = spokenIn } = cues[0] as PlacedCue;
  const parts = cues.map((cue) => (uppercase ? inCapitals(cue, language) : cue));
  let text = '';
  const spans = parts.map((part) => {
    text = joinWords([text, part.text]);
    return { from: text.length - part.text.length, to: text.length };
  });
  const { emphasis } = parts.some((part) => part.emphasis)
    ? fromRuns(
        parts.flatMap((part, at) => [{ text: text.slice(spans[at - 1]?.to ?? 0, spans[at]?.from) }, ...textRuns(part)]),
      )
    : { emphasis: undefined };
  const timeAt = (offset: number, index: number) => {
    const [cue, { from, to }] = [cues[index] as PlacedCue, spans[index] as TextSpan];
    if (offset === from || offset === to) return offset === from ? cue.start : cue.end;
    return Ratio.add(cue.start, Ratio.mul(Ratio.sub(cue.end, cue.start), Ratio.of(offset - from, to - from)));
  };
  const words = wordSpans(text).map(({ from, to }) => {
    const [first, last] = [spans.findIndex((span) => span.to > from), spans.findIndex((span) => span.to >= to)];
    return { from, to, start: timeAt(from, first), end: timeAt(to, last) };
  });
  const end = cues.reduce((latest, cue) => Ratio.max(latest, cue.end), start);
  return { text, emphasis, speaker, top, language, start, end, words };
}

/** The cost of a break after each word. */
export function breakCosts({ text, words, language }: Caption, rate: Ratio): number[] {
  const said = ({ from, to }: TextSpan) => text.slice(from, to);
  return words.map((word, index) => {
    const next = words[index + 1];
    if (!next) return 0;
    const pause = secondsBetween(word, next, rate) > 0.25 ? 3 : 0;
    return breakCost(said(word), said(next), language) - pause;
  });
}

function divided(caption: Caption, most: number, rate: Ratio): Caption[] {
  if (caption.words.length < 2) return [caption];
  return groupEnds(breakCosts(caption, rate), most).map((end, index, ends) => {
    const words = caption.words.slice(ends[index - 1] ?? 0, end);
    const [first, last] = [words[0] as CaptionWord, words.at(-1) as CaptionWord];
    const { text, emphasis } = sliced(caption, first.from, last.to);
    const moved = words.map(({ from, to, start, end }) => ({
      from: from - first.from,
      to: to - first.from,
      start,
      end,
    }));
    return { ...caption, text, emphasis, start: first.start, end: last.end, words: moved };
  });
}

/** The cues that play, in the groups that are each divided into captions by themselves. */
export function passagesOf(timeline: Timeline, list: CueList, layout: CaptionLayout): PlacedCue[][] {
  if (list === 'captions') return captionsOf(timeline, list).map((cue) => [cue]);
  const lines = withoutDangling(cuesByCaption(timeline, publishableCues(timeline, list)), timeline.rate);
  return withoutStrays(withPreset(layout).maxWords ? bySentence(lines, timeline.rate) : lines, timeline);
}

/** Passages divided as the layout asks, in order of their starts. */
export function dividedCaptions(
  passages: readonly PlacedCue[][],
  layout: CaptionLayout,
  { rate, words }: Timeline,
): Caption[] {
  const { maxWords, uppercase } = withPreset(layout);
  return passages
    .map((cues) => captionFrom(cues, uppercase, words.at(-1)?.language))
    .flatMap((caption) => (maxWords ? divided(caption, maxWords, rate) : caption))
    .filter(({ start, end }) => Ratio.compare(start, end) < 0)
    .sort((a, b) => Ratio.compare(a.start, b.start));
}

/** What a caption needs to know of the one that follows it. */
export type Following = Pick<Caption, 'start' | 'speaker' | 'top'>;

/** The ticks in which each caption is on screen. One of a transcript stays until the next, if that comes soon. */
export function shownRanges(captions: readonly Caption[], list: CueList, rate: Ratio, following?: Following): Range[] {
  const blink: Ticks = BLINK * Ratio.toNumber(rate);
  return captions.map((caption, index) => {
    const [start, end, next] = [Ratio.round(caption.start), Ratio.round(caption.end), captions[index + 1] ?? following];
    // The times of given cues are their author's choice.
    if (!next || list === 'captions') return { start, end };
    const handover = Ratio.round(next.start);
    const mayMeet = handover >= end || (haveOneVoice(caption, next) && handover > start);
    return { start, end: mayMeet && Math.abs(handover - end) < blink ? handover : end };
  });
}
