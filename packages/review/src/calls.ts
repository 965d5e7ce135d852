import type { IncomingMessage, ServerResponse } from 'node:http';
import { CALLS, type Call, CutlogError, explain, isObject, type Progress, REVIEW_CALLS, type Session, z } from '#sdk';
import type { ServedFiles } from './files.js';

/** No call here takes a file's name or an address, so the page can reach nothing outside the project. */
const PUBLIC = [
  'show',
  'revertTo',
  'fork',
  'label',
  'drop',
  'merge',
  'approve',
  'deny',
  'settle',
  'halt',
  'resume',
  'note',
  'notes',
  'acceptNote',
  'reopenNote',
] as const;
const CHOSEN = Object.fromEntries(PUBLIC.map((name) => [name, CALLS[name]]));
const OFFERED = { ...REVIEW_CALLS, ...CHOSEN } as typeof REVIEW_CALLS & Pick<typeof CALLS, (typeof PUBLIC)[number]>;
const MOST_BYTES = 64 * 1024;

/** The actor is not the page's to choose: it is the session's. */
const callRequest = z.strictObject({
  call: z.enum(Object.keys(OFFERED) as CallName[]),
  params: z.record(z.string(), z.unknown()).optional(),
  branch: z.string().optional(),
  options: z.strictObject({ dryRun: z.boolean(), expectLast: z.string(), why: z.string() }).partial().optional(),
});

export type CallName = keyof typeof OFFERED;
export type CallRequest = z.input<typeof callRequest>;

type Served<Result> = Result extends { path: string } ? Omit<Result, 'path'> & { url: string } : Result;
export type ResultOf<Name extends CallName> =
  (typeof OFFERED)[Name] extends Call<infer Result> ? Served<Result> : never;

/** One line of an answer: any number that give progress, then one of the others. */
export type Line = { progress: number } | { result: unknown } | { error: ReturnType<CutlogError['toJSON']> };

/** A halt is for agents: whoever halts them must be able to look at what they did. Writes stay stopped. */
const forPerson = (call: Call): Call => (call.writes ? call : { ...call, unstoppable: true });

function malformed(problem: string): CutlogError {
  return new CutlogError('INVALID_PARAMS', `The request is not a call: ${problem}`, {
    hint: 'Send JSON of the form { call, params, branch, options }',
  });
}

async function readRequest(request: IncomingMessage): Promise<CallRequest> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MOST_BYTES) chunks.push(chunk);
  }
  if (bytes > MOST_BYTES) throw malformed(`it is longer than ${MOST_BYTES} bytes`);
  try {
    return callRequest.parse(JSON.parse(Buffer.concat(chunks).toString()));
  } catch (error) {
    throw malformed(error instanceof z.ZodError ? z.prettifyError(error) : 'it is not JSON');
  }
}

/** Runs one call of the SDK. Hanging up cancels a render, but never a write. */
export async function answerCall(
  request: IncomingMessage,
  response: ServerResponse,
  session: Session,
  servedFiles: ServedFiles,
) {
  const send = (line: Line) => response.write(`${JSON.stringify(line)}\n`);
  const hungUp = new AbortController();
  response.on('close', () => hungUp.abort());
  response.setHeader('Content-Type', 'application/x-ndjson');
  // Until the request has been read as a call.
  response.statusCode = 400;
  try {
    const { call: name, params, branch, options } = await readRequest(request);
    response.statusCode = 200;
    const call = forPerson(OFFERED[name]);
    const onProgress = ({ fraction }: Progress) => send({ progress: fraction });
    const watching = call.writes ? {} : { signal: hungUp.signal, onProgress };
    const result = await session.invoke(call, { params, branch, options: { ...options, ...watching } });
    const { path, ...rest } = call.renders && isObject(result) ? result : {};
    send({ result: typeof path === 'string' ? { ...rest, url: `media/${servedFiles.put(path)}` } : result });
  } catch (error) {
    send({ error: explain(error, 'answer the page').toJSON() });
  }
  response.end();
}
