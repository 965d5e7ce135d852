import { secondsOf } from '../time/format.js';
import { Ratio } from '../time/ratio.js';
import { firstIndex } from '../timeline/clip-index.js';
import type { Clip, Timeline } from '../timeline/timeline.js';
import type { TimedText } from './anchor.js';
import { endsSentence, joinWords } from './lines.js';
import { inSeconds, type PlacedCue, placeCues } from './place.js';
import { publishableCues } from './publishable.js';

export interface ParagraphWord extends Pick<TimedText, 'text' | 'start' | 'end'> {
  /** It does not play. Both its times are where it would. */
  cut?: true;
  /** Its script puts no space before it. */
  unspaced?: true;
}

export interface Paragraph {
  speaker?: string;
  language?: string;
  words: ParagraphWord[];
}

type Word = ParagraphWord & Pick<Paragraph, 'speaker' | 'language'>;

/** A paragraph ends at a pause of so many seconds, with a sentence once it has `words`, and anywhere at `mostWords`. */
const PARAGRAPH = { pause: 2, words: 50, mostWords: 120 };

const cueKey = ({ line, index }: PlacedCue) => `${line} ${index}`;

/** Gives a function from a tick of the clips with nothing removed to the tick at which that place lies now. */
function presentTicks(clips: readonly Clip[]): (uncutTick: number) => number {
  let [uncutEnd, end] = [0, 0];
  const ends = clips.map(({ length, hidden }) => {
    uncutEnd += length;
    if (!hidden) end += length;
    return { uncutEnd, end, hidden };
  });
  return (tick) => {
    const clip = ends[firstIndex(ends.length, (index) => (ends[index]?.uncutEnd ?? 0) > tick)];
    if (!clip) return end;
    return clip.hidden ? clip.end : clip.end - Math.ceil(clip.uncutEnd - tick);
  };
}

/** The words that play nowhere, once each. One that is muted in any copy of its material is left out. */
function cutWordsOf(timeline: Timeline): Word[] {
  const uncut = { ...timeline, clips: timeline.clips.map((clip) => ({ ...clip, hidden: false })) };
  const muted = placeCues(uncut, 'words').filter((cue) => cue.muted);
  const passed = new Set([...placeCues(timeline, 'words'), ...muted].map(cueKey));
  const presentTick = presentTicks(timeline.clips);
  return publishableCues(uncut, 'words').flatMap((cue) => {
    if (passed.has(cueKey(cue))) return [];
    passed.add(cueKey(cue));
    const { text, speaker, language, start, end } = cue;
    const time = secondsOf(presentTick((Ratio.toNumber(start) + Ratio.toNumber(end)) / 2), timeline.rate);
    return [{ text, speaker, language, start: time, end: time, cut: true as const }];
  });
}

function wordsWithCuts(timeline: Timeline): Word[] {
  const cut = cutWordsOf(timeline);
  const words: Word[] = [];
  let next = 0;
  for (const cue of publishableCues(timeline, 'words')) {
    const word = { ...inSeconds(cue, timeline.rate), language: cue.language };
    const middle = (word.start + word.end) / 2;
    while ((cut[next]?.start ?? Number.POSITIVE_INFINITY) <= middle) words.push(cut[next++] as Word);
    words.push(word);
  }
  return words.concat(cut.slice(next));
}

function continues({ speaker, language, words }: Paragraph, word: Word): boolean {
  const last = words.at(-1) as ParagraphWord;
  return (
    speaker === word.speaker &&
    language === word.language &&
    word.start - last.end < PARAGRAPH.pause &&
    words.length < (endsSentence(last.text) ? PARAGRAPH.words : PARAGRAPH.mostWords)
  );
}

/** The transcript as it is read, with cut words in their places. It leaves out what captions do: muted and purged words. */
export function paragraphsOf(timeline: Timeline): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  for (const spoken of timeline.words.length > 0 ? wordsWithCuts(timeline) : []) {
    const { speaker, language, ...word } = spoken;
    const open = paragraphs.at(-1);
    if (open && continues(open, spoken)) {
      const before = (open.words.at(-1) as ParagraphWord).text;
      open.words.push(joinWords([before, word.text]) === before + word.text ? { ...word, unspaced: true } : word);
    } else paragraphs.push({ ...(speaker && { speaker }), ...(language && { language }), words: [word] });
  }
  return paragraphs;
}
