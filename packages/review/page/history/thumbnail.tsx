import { useState } from 'preact/hooks';
import { Icon } from '../components.js';
import { useInView } from '../in-view.js';
import { Queue, useQueued } from '../queue.js';

const thumbnails = new Queue<'thumbnail'>(2);

/** A small picture of an edit, asked for only while it is in view. Sound has none. */
export function Thumbnail({ id, mediaVersion }: { id: string; mediaVersion: string }) {
  const { element, inView } = useInView<HTMLSpanElement>();
  const key = `${id} ${mediaVersion}`;
  const { result, error } = useQueued(thumbnails, key, inView ? { call: 'thumbnail', params: { ref: id } } : null);
  const [lost, setLost] = useState<string>();
  const problem = lost === key ? 'The picture has left the cache' : error?.message;
  return (
    <span ref={element} class={result === undefined && !problem ? 'thumbnail awaited' : 'thumbnail'} title={problem}>
      {problem ? <Icon name="picture" /> : result && <img src={result.url} alt="" onError={() => setLost(key)} />}
      {result === null && <Icon name="sound" />}
    </span>
  );
}
