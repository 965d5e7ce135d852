import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { CutlogError } from 'cutlog';

/** A server on loopback that lists each request whose whole body came. `answer(response, request, count)` replies. */
export async function serving(onFinished, answer: (...args) => unknown = (response) => response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body, at: performance.now() });
    answer(response, request, requests.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onFinished(() => server.close().closeAllConnections());
  return { server, requests, origin: `http://127.0.0.1:${server.address().port}` };
}

/** Makes a call, approves what it asks for, and makes it again. */
export async function approved(project, call) {
  await project.approve((await call()).id, { by: 'ann' });
  return call();
}

/** The error that a call fails with. */
export async function failure(calling) {
  const outcome = await calling.catch((error) => error);
  if (outcome instanceof CutlogError) return outcome;
  throw new Error(`Expected a CutlogError, not ${outcome.stack ?? JSON.stringify(outcome)}`);
}

/** The files under a folder that hold some text. */
export function filesHolding(folder, text) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath ?? entry.path, entry.name)).includes(text))
    .map(({ name }) => name);
}
