import { useEffect, useState } from 'preact/hooks';
import type { CallName, ResultOf } from '../src/calls.js';
import { ask, type Failure, type Outcome, type Request } from './api.js';

/** What is scrolled past sooner than this costs nothing. */
const LINGER_MS = 150;
const MOST_KEPT = 2000;

/** Makes calls of one kind a few at a time, so that the player's own are never kept waiting for a connection. */
export class Queue<Name extends CallName> {
  readonly #results = new Map<string, ResultOf<Name>>();
  /** The last call of each line, which take new calls in turn. */
  readonly #lines: Promise<unknown>[];

  constructor(atOnce = 1) {
    this.#lines = Array.from({ length: atOnce }, () => Promise.resolve());
  }

  known(key: string): ResultOf<Name> | undefined {
    return this.#results.get(key);
  }

  /** Gives nothing for a call that was cancelled. */
  add(key: string, request: Request<Name>, signal: AbortSignal): Promise<Outcome<ResultOf<Name>> | undefined> {
    const turn = Promise.resolve(this.#lines.shift()).then(async () => {
      if (signal.aborted) return undefined;
      const result = this.known(key);
      const outcome = result === undefined ? await ask(request, { signal }) : { result };
      if (outcome.result !== undefined) this.#keep(key, outcome.result);
      return signal.aborted ? undefined : outcome;
    });
    this.#lines.push(turn);
    return turn;
  }

  #keep(key: string, result: ResultOf<Name>): void {
    this.#results.set(key, result);
    const [oldest] = this.#results.keys();
    if (oldest !== undefined && this.#results.size > MOST_KEPT) this.#results.delete(oldest);
  }
}

/** The outcome for a key, asked for in its turn and only for as long as the component is drawn and has a request. */
export function useQueued<Name extends CallName>(
  queue: Queue<Name>,
  key: string,
  request: Request<Name> | null,
): { result?: ResultOf<Name>; error?: Failure } {
  const [last, setLast] = useState<{ key: string; error?: Failure }>();
  const result = queue.known(key);
  useEffect(() => {
    if (result !== undefined || !request) return;
    const unwanted = new AbortController();
    const start = () =>
      queue.add(key, request, unwanted.signal).then((outcome) => outcome && setLast({ key, ...outcome }));
    const timer = setTimeout(start, LINGER_MS);
    return () => {
      clearTimeout(timer);
      unwanted.abort();
    };
  }, [key, request === null]);
  return { result, error: last?.key === key ? last.error : undefined };
}
