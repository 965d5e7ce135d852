import { useEffect, useState } from 'preact/hooks';
import type { CallName, CallRequest, Line, ResultOf } from '../src/calls.js';

export type Failure = Pick<Extract<Line, { error: unknown }>['error'], 'message' | 'hint'> & {
  code?: string;
  details?: Record<string, unknown>;
};
export type Outcome<Result> = { result: Result; error?: undefined } | { result?: undefined; error: Failure };
export type Request<Name extends CallName> = CallRequest & { call: Name };

const UNREACHABLE = {
  message: 'The review server does not answer',
  hint: 'Start `cutlog review` again, and open the address that it prints',
};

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
    return outcome;
  } catch {
    return { error: UNREACHABLE };
  }
}

export interface Answer<Result> {
  result?: Result;
  error?: Failure;
  progress?: number;
}

/**
 * The answer to a request, which is cancelled once it is no longer wanted, and made again when `round` changes.
 * With `delay`, nothing starts for a request that is only passed through.
 */
export function useAnswer<Name extends CallName>(
  request: Request<Name> | null,
  { round = '', delay = 0 } = {},
): Answer<ResultOf<Name>> {
  const key = JSON.stringify([request, round]);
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
  return state.key === key ? state : {};
}
