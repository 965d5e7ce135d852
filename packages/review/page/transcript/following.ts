import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { wordId } from './paragraph.js';

/** How near to an edge a word may come before the text scrolls, and where it is put then: parts of the height. */
const [MARGIN, RESTING] = [0.15, 0.3];

/** Keeps a word in view until the person scrolls. It moves nothing but its own box. */
export function useFollowing(word: number, content: unknown) {
  const box = useRef<HTMLDivElement>(null);
  const scrolledTo = useRef(0);
  const [following, setFollowing] = useState(true);
  useLayoutEffect(() => {
    if (!box.current) return;
    const place = following && document.getElementById(wordId(word))?.getBoundingClientRect();
    const { top, height } = box.current.getBoundingClientRect();
    if (place && (place.top < top || place.bottom > top + height * (1 - MARGIN))) {
      box.current.scrollTop += place.top - top - height * RESTING;
    }
    if (following) scrolledTo.current = box.current.scrollTop;
  }, [word, following, content]);
  const onScroll = () => Math.abs((box.current?.scrollTop ?? 0) - scrolledTo.current) > 1 && setFollowing(false);
  return { box, following, follow: () => setFollowing(true), onScroll };
}
