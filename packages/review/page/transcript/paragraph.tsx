import { useMemo } from 'preact/hooks';
import type { Paragraph, ParagraphWord, Span } from '#sdk';
import { formatTime } from '../format.js';
import { useInView } from '../in-view.js';

interface Props {
  paragraph: Paragraph;
  /** The number of its first word. */
  first: number;
  spoken: number;
  cursor: number;
  marked: Span | undefined;
}

export const wordId = (number: number) => `word-${number}`;

const spaceBefore = ({ unspaced }: ParagraphWord, index: number) => (index === 0 || unspaced ? '' : ' ');

function isWithin({ start, end, cut }: ParagraphWord, span: Span | undefined): boolean {
  const middle = (start + end) / 2;
  return !cut && span !== undefined && span.start <= middle && middle < span.end;
}

/** Until it is needed, it is plain text: as tall, and as easy for the browser to search, but one node. */
export function ParagraphView({ paragraph: { speaker, language, words }, first, spoken, cursor, marked }: Props) {
  // To replace its words again would end a selection.
  const { element, inView: seen } = useInView<HTMLParagraphElement>({ stays: true });
  const drawWord = (word: ParagraphWord, index: number) => {
    const [number, Tag] = [first + index, word.cut ? 'del' : 'span'] as const;
    return [
      spaceBefore(word, index),
      <Tag
        key={number}
        id={wordId(number)}
        data-word={number}
        class={[number === cursor && 'cursor', isWithin(word, marked) && 'marked'].filter(Boolean).join(' ')}
        aria-current={number === spoken || undefined}
      >
        {word.text}
      </Tag>,
    ];
  };
  const isNeeded = seen || spoken >= 0 || cursor >= 0;
  return useMemo(
    () => (
      <div class="paragraph">
        <h3>
          {speaker && <bdi>{speaker}</bdi>}
          <time>{formatTime(words[0]?.start ?? 0, false)}</time>
        </h3>
        <p ref={element} lang={language} dir="auto">
          {isNeeded ? words.flatMap(drawWord) : words.map((word, at) => spaceBefore(word, at) + word.text).join('')}
        </p>
      </div>
    ),
    [words, isNeeded, spoken, cursor, marked],
  );
}
