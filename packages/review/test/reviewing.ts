import { onTestFinished } from 'vitest';
import { serveReview } from '#review';
import { Session } from '#sdk';

/** Serves a project until the test ends, from a session of its own as the command does. */
export async function served(path) {
  const session = await Session.open(path, { actor: 'person:ana' });
  const { url, close } = await serveReview(session);
  onTestFinished(() => close().then(() => session.close()));
  const post = (body, init = {}) => fetch(`${url}call`, { method: 'POST', body: JSON.stringify(body), ...init });
  const call = async (body) => JSON.parse((await (await post(body)).text()).trim().split('\n').at(-1));
  return { url, post, call };
}
