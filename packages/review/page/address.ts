import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Transport } from './player/transport.js';
import type { Project } from './project.js';
import { fragmentOf, type View, viewIn } from './view.js';

/** Browsers refuse a page that rewrites its address more than about three times a second. */
const REST_MS = 350;

interface Options {
  project: Project;
  transport: Transport;
  /** What is shown now. Nothing while the page follows the newest record. */
  current(): View | undefined;
  onVisit(view: View): void;
}

/** Keeps the view in the address, in one entry of the browser's history, and follows a link that is pasted over it. */
export function useAddress({ project, transport, current, onVisit }: Options): void {
  const resting = useRef<ReturnType<typeof setTimeout>>(undefined);
  const write = useRef(() => {});
  write.current = () => {
    const view = current();
    const fragment = view ? fragmentOf(view) : '';
    if (resting.current || fragment === location.hash) return;
    history.replaceState(null, '', location.pathname + fragment);
    resting.current = setTimeout(() => {
      resting.current = undefined;
      write.current();
    }, REST_MS);
  };
  useLayoutEffect(() => {
    const visit = ({ newURL }: HashChangeEvent) => {
      const view = viewIn(new URL(newURL).hash, project.byId);
      if (view) onVisit(view);
      else write.current();
    };
    addEventListener('hashchange', visit);
    const unsubscribe = transport.listen(() => write.current());
    write.current();
    return () => {
      removeEventListener('hashchange', visit);
      unsubscribe();
    };
  });
}
