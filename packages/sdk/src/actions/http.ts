import { createReadStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { aborted, CutlogError, type Retry } from '#core';

const RETRIES = { throttled: 3, serverError: 2, redirect: 3 };
const FIRST_DELAY_MS = 250;
/** A server that asks for a longer wait is not waited for. */
const LONGEST_DELAY_MS = 60_000;
const SILENCE_MS = 120_000;

export interface Sending {
  url: URL;
  method: 'PUT' | 'POST';
  headers: Record<string, string>;
  path: string;
  bytes: number;
  signal?: AbortSignal;
}

/** Only the origin and path of a URL, and nothing that the server wrote, go into a message: they may hold secrets. */
export const bare = ({ origin, pathname }: URL) => origin + pathname;

function failure({ url }: Sending, cause: string, retry: Retry, details: Record<string, unknown> = {}): CutlogError {
  const hint =
    details.status === 'unknown'
      ? 'It may have arrived, and will not be sent again until a person finds out and calls `settle`'
      : 'The approval is spent; the same call asks for a new one';
  return new CutlogError('ACTION_FAILED', `The upload to ${bare(url)} failed: ${cause}`, { hint, retry, details });
}

const isSuccess = ({ method }: Sending, status = 0) =>
  (status >= 200 && status < 300) || (status === 303 && method === 'POST');

async function sendOnce(sending: Sending): Promise<IncomingMessage> {
  const { url, method, headers, path, bytes, signal } = sending;
  const isSecure = url.protocol === 'https:';
  const { request } = isSecure ? await import('node:https') : await import('node:http');
  const outgoing = request(url, {
    ...{ method, signal, agent: false, timeout: SILENCE_MS },
    // Asked to close, a server that refuses early hangs up, and its answer is lost in the broken pipe.
    headers: { ...headers, 'content-length': bytes, connection: 'keep-alive' },
  });
  const body = createReadStream(path);
  let [connected, accepted, offered, flushed] = [false, false, 0, 0];
  // Not a pipe, which stalls once an answer has come.
  const pump = async () => {
    for await (const chunk of body) {
      offered += chunk.length;
      await new Promise((resolve, reject) => outgoing.write(chunk, (error) => (error ? reject(error) : resolve(0))));
      flushed = offered;
    }
    outgoing.end();
  };
  return new Promise<IncomingMessage>((resolve, reject) => {
    const lost = (code = 'the connection closed') => {
      // A server that has not had every byte of the stated length has no file, unless it says so.
      const details = accepted || (connected && offered >= bytes) ? { status: 'unknown' } : {};
      const cause = accepted ? 'the server accepted it before all of it was sent' : `no answer came (${code})`;
      if (signal?.aborted) reject(Object.assign(aborted(), { details }));
      else reject(failure(sending, cause, details.status ? 'escalate' : 'later', details));
    };
    outgoing.on('socket', (socket) => socket.once(isSecure ? 'secureConnect' : 'connect', () => (connected = true)));
    outgoing.on('timeout', () => outgoing.destroy(Object.assign(new Error(), { code: 'ETIMEDOUT' })));
    outgoing.on('error', ({ code }: NodeJS.ErrnoException) => lost(code));
    outgoing.on('close', () => (accepted && flushed >= bytes) || lost());
    const sent = pump().catch((error) => outgoing.destroy(error));
    outgoing.on('response', (response) => {
      accepted = isSuccess(sending, response.statusCode);
      // A server may say yes early, and still needs the rest.
      if (accepted) sent.then(() => flushed >= bytes && resolve(response));
      else resolve(response);
    });
  }).finally(() => {
    body.destroy();
    outgoing.destroy();
  });
}

/** Backoff with jitter, and never less than the server asks for. */
function delayAfter({ headers }: IncomingMessage, retries: number): number {
  const asked = headers['retry-after'] ?? '0';
  const told = /^\s*[\d.]+\s*$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  const backoff = FIRST_DELAY_MS * 2 ** retries;
  return Math.max(told || 0, backoff) + (Math.random() * backoff) / 2;
}

function refusedWith(sending: Sending, httpStatus: number): CutlogError {
  const answered = `the server answered ${httpStatus}`;
  if (httpStatus === 401 || httpStatus === 403)
    return failure(sending, `${answered}; its credentials are wrong or have expired`, 'escalate', { httpStatus });
  if (httpStatus < 500)
    return failure(sending, answered, httpStatus === 429 || httpStatus === 408 ? 'later' : 'no', { httpStatus });
  // A server may fail after it has acted on a POST, unless it says that it took no requests at all.
  const mayHaveActed = sending.method === 'POST' && httpStatus !== 501 && httpStatus !== 503;
  return failure(sending, answered, mayHaveActed ? 'escalate' : 'later', {
    httpStatus,
    ...(mayHaveActed && { status: 'unknown' }),
  });
}

/** The one layer that retries. It follows a redirect only within the origin that was approved. */
export async function send(first: Sending): Promise<{ httpStatus: number; requests: number }> {
  const used = { throttled: 0, serverError: 0, redirect: 0 };
  for (let [sending, requests] = [first, 1]; ; requests++) {
    const response = await sendOnce(sending);
    const { statusCode: httpStatus = 0, headers } = response;
    if (isSuccess(sending, httpStatus)) return { httpStatus, requests };

    if (httpStatus >= 300 && httpStatus < 400) {
      const url =
        headers.location && URL.canParse(headers.location, sending.url.href)
          ? new URL(headers.location, sending.url)
          : undefined;
      if (url?.origin !== first.url.origin || ![307, 308].includes(httpStatus) || used.redirect++ >= RETRIES.redirect) {
        throw failure(
          first,
          `the server answered ${httpStatus}, a redirect to ${url?.origin ?? 'nowhere'} that is not followed`,
          'escalate',
          { httpStatus },
        );
      }
      sending = { ...sending, url: Object.assign(url, { username: first.url.username, password: first.url.password }) };
      continue;
    }

    const kind = httpStatus === 429 ? 'throttled' : httpStatus >= 500 && sending.method === 'PUT' && 'serverError';
    const delay = delayAfter(response, used.throttled + used.serverError);
    if (!kind || used[kind]++ >= RETRIES[kind] || delay > LONGEST_DELAY_MS) throw refusedWith(first, httpStatus);
    await setTimeout(delay, undefined, { signal: sending.signal }).catch(() => Promise.reject(aborted()));
  }
}
