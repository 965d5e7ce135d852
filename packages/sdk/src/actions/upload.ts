import { extname } from 'node:path';
import { z } from 'zod';
import { type ActionRecord, CutlogError, invalid, type JsonObject, outputOf, ref, scrubbed } from '#core';
import type { ActionState, Store } from '#store';
import { type CallContext, defineCall } from '../calls/define.js';
import { type Content, formatFor, MEDIA_TYPES, withContent } from '../content.js';
import { digestOf } from '../write/draft.js';
import { bare, send } from './http.js';
import { actionNamed, replayOf } from './journal.js';
import { type ActionKind, wait } from './kind.js';
import { type Act, type Aim, patiently, perform, refuseEarly } from './perform.js';

const params = z.object({
  ref,
  url: z.string().describe('Where to send it. Its query string never enters the log'),
  method: z.enum(['PUT', 'POST']).optional().describe('By default PUT'),
  headers: z.record(z.string(), z.string()).optional().describe('Their values never enter the log'),
  supersedes: z.string().min(1).optional().describe('The earlier upload to this address, which it follows on purpose'),
  wait,
});

type Params = Omit<z.output<typeof params>, 'wait'>;

function urlOf(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw invalid('upload.url', 'an http or https URL', text);
}

function headersOf(given: Params['headers'] = {}): Record<string, string> {
  const entries = Object.entries(given).map(([name, value]) => {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw invalid('upload.headers', 'named as HTTP headers are', name);
    if (/[^\t\x20-\x7e\x80-\xff]/.test(value)) throw invalid(`upload.headers.${name}`, 'one line of Latin-1', value);
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}

/** An address takes one content, and after that only an upload that names the one that it follows. */
function surveyOf(
  store: Store,
  history: readonly ActionState[],
  intent: string,
  sha256: string,
  supersedes: string | undefined,
) {
  const sent = history.filter(
    ({ type, status }) => type === 'upload' && ['done', 'unknown', 'started'].includes(status),
  );
  const same = sent.findLast((earlier) =>
    supersedes === undefined ? earlier.sha256 === sha256 : earlier.intent === intent,
  );
  const latest = sent.at(-1);
  if (same) return { repeats: replayOf(store, same, latest?.sha256 === sha256) };
  if (!latest || latest.id === supersedes) return {};
  throw new CutlogError(
    'ACTION_CONFLICT',
    `${latest.target} was last sent ${latest.sha256?.slice(0, 12)} by upload ${latest.id} (${latest.status})`,
    {
      hint: `To follow it on purpose, pass supersedes: "${latest.id}"`,
      details: { earlier: latest.id, target: latest.target, sent: latest.sha256, sha256 },
    },
  );
}

function sending({ session, options }: CallContext, aim: Aim, asked: Params, { path, facts }: Content): Act {
  const { sha256, bytes, format } = facts;
  const intent = digestOf(['upload', aim.target, sha256, asked.supersedes]);
  return {
    ...aim,
    intent,
    facts,
    deed: `send ${bytes} bytes of ${format} to ${aim.target}`,
    survey: async (history) => surveyOf(session.store, history, intent, sha256, asked.supersedes),
    async run({ action }) {
      const own = { 'content-type': MEDIA_TYPES[format] ?? 'application/octet-stream', 'idempotency-key': action };
      const headers = { ...own, ...headersOf(asked.headers) };
      const result = await send({
        url: urlOf(asked.url),
        method: asked.method ?? 'PUT',
        headers,
        path,
        bytes,
        signal: options.signal,
      });
      return { summary: `sent ${bytes} bytes to ${aim.target}`, result };
    },
  };
}

function supersededBy({ session }: CallContext, id: string | undefined, target: string): string | undefined {
  const earlier = id === undefined ? undefined : actionNamed(session, id);
  if (earlier && earlier.target !== target)
    throw invalid('upload.supersedes', `an upload to ${target}`, `one to ${earlier.target}`);
  return earlier?.id;
}

async function uploadOnce(context: CallContext, given: Params): Promise<ActionRecord> {
  const { store, refs } = context.session;
  const [url, subject] = [urlOf(given.url), refs.edit(given.ref)];
  const [target, timeline] = [bare(url), store.timelines.at(subject)];
  const asked = {
    ...given,
    headers: given.headers && headersOf(given.headers),
    supersedes: supersededBy(context, given.supersedes, target),
  };
  const branch = store.views.branch(asked.ref)?.branch ?? null;
  const aim: Aim = {
    type: 'upload',
    tier: 'irreversible',
    params: scrubbed({ ...asked, url: target }) as JsonObject,
    target,
    subject,
    branch,
  };
  refuseEarly(context, aim);
  const format = formatFor(extname(url.pathname), timeline) ?? outputOf(timeline).format;
  return withContent(context, subject, format, (content) => perform(context, sending(context, aim, asked, content)));
}

export const uploadAction: ActionKind = {
  call: defineCall({
    name: 'upload',
    description:
      'Send a render over HTTP, as to a presigned URL. It waits for approval; the same call then runs it, once.',
    group: 'Actions',
    scope: 'project',
    writes: true,
    params,
    positional: ['ref', 'url'],
    example: { ref: 'main', url: 'https://media.example.com/talk.mp4' },
    run: ({ wait, ...asked }, context) => patiently(context, wait, () => uploadOnce(context, asked)),
  }),
  tier: 'irreversible',
  irreversibility: 1,
  compensation: null,
  compensationCost: 0,
  target: ({ url }) => bare(urlOf(String(url))),
};
