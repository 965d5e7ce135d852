import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import type { CallName, CallRequest, Line, ResultOf } from '../src/calls.js';

export type Failure = Pick<Extract<Line, { error: unknown }>['error'], 'message' | 'hint'> & {
  code?: string;
  details?: Record<string, unknown>;
};
export type Outcome<Result> = { result: Result; error?: undefined } | { result?: undefined; error: Failure };
export type Request<Name extends CallName> = CallRequest & { call: Name };

const UNREACHABLE = {
  message: 'The review server does not answer',
  hint: 'The page keeps trying. If `cutlog review` has ended, start it again and open the address that it prints.',
};

const connection = { isLost: false, returns: 0, waiting: new Set<() => void>() };

/** How often the server has answered again after it did not. */
export const reconnections = () => connection.returns;

function noteAnswer(isAnswered: boolean): void {
  const isBack = isAnswered && connection.isLost;
  connection.isLost = !isAnswered;
  if (!isBack) return;
  connection.returns++;
  for (const listener of [...connection.waiting]) listener();
}

/** If the failure is that the server did not answer, calls `onBack` once it does. */
export function useReconnection(failure: Failure | undefined, onBack: () => void): void {
  useLayoutEffect(() => {
    if (failure !== UNREACHABLE) return;
    if (!connection.isLost) return onBack();
    connection.waiting.add(onBack);
    return () => void connection.waiting.delete(onBack);
  }, [failure]);
}

async function* linesOf(body: NonNullable<Response['body']>): AsyncGenerator<Line> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) yield JSON.parse(line);
  }
}

/** Makes a call of the SDK. It never throws, since every failure is something to show. */
export async function ask<Name extends CallName>(
  request: Request<Name>,
  { signal, onProgress }: { signal?: AbortSignal; onProgress?: (fraction: number) => void } = {},
): Promise<Outcome<ResultOf<Name>>> {
  let outcome: Outcome<ResultOf<Name>> = { error: UNREACHABLE };
  try {
    const headers = { 'Content-Type': 'application/json' };
    const { body } = await fetch('call', { method: 'POST', headers, body: JSON.stringify(request), signal });
    for await (const line of body ? linesOf(body) : []) {
      if ('progress' in line) onProgress?.(line.progress);
      else outcome = line as Outcome<ResultOf<Name>>;
    }
  } catch {
    outcome = { error: UNREACHABLE };
  }
  if (!signal?.aborted) noteAnswer(outcome.error !== UNREACHABLE);
  return outcome;
}

export interface Answer<Result> {
  result?: Result;
  error?: Failure;
  progress?: number;
}

/**
 * The answer to a request, which is cancelled once it is no longer wanted, and made again when `round` changes
 * or a lost connection is back.
 * With `delay`, nothing starts for a request that is only passed through.
 */
export function useAnswer<Name extends CallName>(
  request: Request<Name> | null,
  { round = '', delay = 0 } = {},
): Answer<ResultOf<Name>> {
  const [tries, setTries] = useState(0);
  const key = JSON.stringify([request, round, tries]);
  const [state, setState] = useState<Answer<ResultOf<Name>> & { key?: string }>({});
  useEffect(() => {
    if (!request) return;
    const unwanted = new AbortController();
    const { signal } = unwanted;
    const show = (answer: Answer<ResultOf<Name>>) => signal.aborted || setState({ key, ...answer });
    const start = () => ask(request, { signal, onProgress: (progress) => show({ progress }) }).then(show);
    const timer = setTimeout(start, delay);
    return () => {
      clearTimeout(timer);
      unwanted.abort();
      setState({});
    };
  }, [key]);
  const answer = state.key === key ? state : {};
  useReconnection(answer.error, () => setTries(tries + 1));
  return answer;
}
