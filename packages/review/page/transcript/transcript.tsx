import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Paragraph, Span } from '#sdk';
import { Problem } from '../components.js';
import { useLatestAnswer } from '../latest-answer.js';
import type { Marking } from '../notes/marking.js';
import type { Transport } from '../player/transport.js';
import { useFollowing } from './following.js';
import { ParagraphView, wordId } from './paragraph.js';
import { numbered, selectedWords, spanOf, spokenAt, type Words, wordAfterKey, wordOf } from './words.js';

interface TextProps {
  paragraphs: Paragraph[];
  transport: Transport;
  /** The player has another record, whose words have not come yet. */
  outdated: boolean;
  marked: Span | undefined;
  onMark(span: Span | undefined): void;
  onWriteNote(): void;
}

/** The word that is heard. Unlike the clock, it draws nothing again between two words. */
function useSpoken(words: Words, transport: Transport): number {
  const [spoken, setSpoken] = useState(-1);
  useLayoutEffect(() => {
    const look = () => setSpoken(spokenAt(words, transport.at('b').time));
    look();
    return transport.listen(look);
  }, [words, transport]);
  return spoken;
}

function Text({ paragraphs, transport, outdated, marked, onMark, onWriteNote }: TextProps) {
  const words = useMemo(() => numbered(paragraphs), [paragraphs]);
  const spoken = useSpoken(words, transport);
  // The word that the person went to holds until the player moves on. A cut word is reached in no other way.
  const [chosen, choose] = useState<{ word: number; anchor: number; spoken: number; words: Words }>();
  const held = chosen?.words === words && spoken === chosen.spoken ? chosen : undefined;
  useLayoutEffect(() => {
    if (!held) choose(undefined);
  }, [held]);
  const cursor = held?.word ?? spoken;
  const { box, following, follow, onScroll } = useFollowing(cursor, words);

  const goTo = (word: number, anchor = word) => {
    const target = words.all[word];
    if (!target || outdated) return;
    transport.seek('b', target.start);
    choose({ word, anchor, words, spoken: spokenAt(words, transport.at('b').time) });
    follow();
  };
  const select = (anchor: number, word: number) => {
    if (outdated) return;
    transport.run(0);
    goTo(word, anchor);
    onMark(spanOf(words, anchor, word));
  };
  const onClick = ({ target }: MouseEvent) => {
    const [selected, word] = [selectedWords(box.current), wordOf(target)];
    if (selected) select(...selected);
    else if (word !== undefined) goTo(word);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const from = cursor >= 0 ? cursor : words.all.findLastIndex(({ start }) => start <= transport.at('b').time);
    const word = wordAfterKey(words, from, event.key);
    if (word === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.shiftKey) select(held?.anchor ?? Math.max(from, 0), word);
    else goTo(word);
  };
  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: running text with one tab stop, not a set of fields */}
      <div
        ref={box}
        class="speech"
        role="group"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move through its words
        tabIndex={0}
        aria-label="Words"
        aria-description="Arrow keys go to a word, and with Shift mark words for a note"
        aria-busy={outdated}
        aria-activedescendant={held && wordId(held.word)}
        {...{ onClick, onKeyDown, onScroll }}
      >
        {paragraphs.map((paragraph, index) => {
          const first = words.firsts[index] ?? 0;
          const own = (word: number) => (word >= first && word < first + paragraph.words.length ? word : -1);
          return (
            <ParagraphView key={index} {...{ paragraph, first, marked }} spoken={own(spoken)} cursor={own(cursor)} />
          );
        })}
      </div>
      <div class="tools">
        {marked && (
          <>
            <button type="button" class="primary" onClick={onWriteNote}>
              Write a note
            </button>
            <button type="button" onClick={() => [box.current?.focus(), onMark(undefined)]}>
              Clear range
            </button>
          </>
        )}
        {!following && !marked && cursor >= 0 && (
          <button type="button" onClick={() => [box.current?.focus(), follow()]}>
            Back to the playhead
          </button>
        )}
      </div>
    </>
  );
}

interface Props {
  /** The edit that the player shows. */
  shown: string | null;
  /** Changes with a purge, which takes words away. */
  mediaVersion: string;
  transport: Transport;
  marking: Marking;
}

/** What is said in the shown record, with the words that were cut struck through. */
export function Transcript({ shown, mediaVersion, transport, marking }: Props) {
  const { result: paragraphs, record, error } = useLatestAnswer('paragraphs', shown, mediaVersion);
  const { mark, setMark, write } = marking;
  const marked = useMemo(
    () => (mark?.end !== undefined && mark.asOf === record ? { start: mark.start, end: mark.end } : undefined),
    [mark, record],
  );
  // Words that are all cut take no time, and so mark the moment where they were.
  const onMark = (span: Span | undefined) =>
    setMark(span && record ? { asOf: record, start: span.start, ...(span.end > span.start && span) } : undefined);
  const content = () => {
    if (!shown) return <p class="panel-message">This record shows no media.</p>;
    if (error)
      return (
        <div class="panel-message">
          <Problem error={error} />
        </div>
      );
    if (!paragraphs) return <p class="panel-message">Reading the transcript…</p>;
    if (paragraphs.length > 0) {
      return <Text {...{ paragraphs, transport, marked, onMark }} outdated={record !== shown} onWriteNote={write} />;
    }
    return (
      <p class="panel-message">
        <span>
          No transcript. If there is speech, ask the agent for one, or run <code>cutlog transcribe</code>.
        </span>
      </p>
    );
  };
  return (
    <section class="transcript" aria-label="Transcript">
      <header class="panel-title">
        <h2>Transcript</h2>
      </header>
      {content()}
    </section>
  );
}
