import type { ComponentChildren } from 'preact';
import { ignoreRepeat } from './write.js';

interface Props {
  offered: boolean;
  busy: boolean | undefined;
  look?: string;
  title?: string;
  decide(): void;
  children: ComponentChildren;
}

/** A button that keeps its place while it is not offered, so that no other decision can come to lie there. */
export function Decision({ offered, busy, look, title, decide, children }: Props) {
  return (
    <button
      type="button"
      class={look}
      title={title}
      style={{ visibility: offered ? 'inherit' : 'hidden' }}
      disabled={busy}
      onClick={(event) => ignoreRepeat(event) || decide()}
    >
      {children}
    </button>
  );
}
