import { useEffect, useState } from 'preact/hooks';
import type { CallName } from '../../src/calls.js';
import { ask, type Failure, type Request, useReconnection } from '../api.js';
import { refresh } from '../project.js';

const INTERRUPTED = {
  message: 'The connection is back',
  hint: 'If what you pressed has had no effect, press it again.',
};
const INTERRUPTED_MS = 6000;

/** Cancels the second click of a double click, which was aimed at whatever the first one hit. */
export function ignoreRepeat(event: MouseEvent): boolean {
  if (event.detail > 1) event.preventDefault();
  return event.defaultPrevented;
}

export function useWrite() {
  const [{ busy, error }, setState] = useState<{ busy?: boolean; error?: Failure }>({});
  // A write is never repeated unasked, but the person must hear that it may not have happened.
  useReconnection(error, () => setState({ error: INTERRUPTED }));
  useEffect(() => {
    if (error !== INTERRUPTED) return;
    const timer = setTimeout(() => setState({}), INTERRUPTED_MS);
    return () => clearTimeout(timer);
  }, [error]);
  async function write<Name extends CallName>(request: Request<Name>) {
    setState({ busy: true });
    const { result, error } = await ask(request);
    // Until then the page would offer again what has just been decided.
    await refresh();
    setState({ error });
    return result;
  }
  return { busy, error, write, forget: () => setState({}) };
}
