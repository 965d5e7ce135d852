import { useEffect, useState } from 'preact/hooks';
import type { CallName, ResultOf } from '../../src/calls.js';
import { ask, type Outcome, type Request } from '../api.js';

/** What is scrolled past sooner than this costs nothing. */
const LINGER_MS = 150;
const MOST_KEPT = 2000;

/** Makes calls of one kind one after another, so that the player's own are never kept waiting for a connection. */
export class Queue<Name extends CallName> {
  readonly #results = new Map<string, ResultOf<Name>>();
  #last: Promise<unknown> = Promise.resolve();

  known(key: string): ResultOf<Name> | undefined {
    return this.#results.get(key);
  }

  /** Gives nothing for a call that was cancelled. */
  add(key: string, request: Request<Name>, signal: AbortSignal): Promise<Outcome<ResultOf<Name>> | undefined> {
    const turn = this.#last.then(async () => {
      if (signal.aborted) return undefined;
      const result = this.known(key);
      const outcome = result === undefined ? await ask(request, { signal }) : { result };
      if (outcome.result !== undefined) this.#keep(key, outcome.result);
      return signal.aborted ? undefined : outcome;
    });
    this.#last = turn;
    return turn;
  }

  #keep(key: string, result: ResultOf<Name>): void {
    this.#results.set(key, result);
    const [oldest] = this.#results.keys();
    if (oldest !== undefined && this.#results.size > MOST_KEPT) this.#results.delete(oldest);
  }
}

/** The result for a key, asked for in its turn and only for as long as the component is drawn. */
export function useQueued<Name extends CallName>(
  queue: Queue<Name>,
  key: string,
  request: Request<Name>,
): ResultOf<Name> | undefined {
  const [, redraw] = useState({});
  const result = queue.known(key);
  useEffect(() => {
    if (result !== undefined) return;
    const unwanted = new AbortController();
    const start = () => queue.add(key, request, unwanted.signal).then((outcome) => outcome && redraw({}));
    const timer = setTimeout(start, LINGER_MS);
    return () => {
      clearTimeout(timer);
      unwanted.abort();
    };
  }, [key]);
  return result;
}
