import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { markedStill, tempFolder } from '../../../fixtures/index.mjs';
import { BIN } from '../../cli/test/shell.js';
import { entriesIn, until } from '../../sdk/test/support/prerender.js';
import { connect } from './client.mjs';

/** Gives the project of a server that has imported a picture. */
async function afterImport(...flags) {
  const root = tempFolder();
  const { client, call } = await connect(BIN, ['--root', root, ...flags]);
  onTestFinished(() => client.close());
  await call('import', { source: await markedStill({ path: join(root, 'photo.png') }) });
  return join(root, '.cutlog');
}

test('the server prerenders unless it is told not to', { tags: ['slow'] }, async () => {
  const [told, usual] = [await afterImport('--no-prerender'), await afterImport()];
  // The process has a scratch folder from its start, however little time the system gives it.
  await until(() => expect(entriesIn(usual, 'calls')).not.toEqual([]));
  await sleep(300);
  expect([entriesIn(told, 'calls'), entriesIn(told, 'stills')]).toEqual([[], []]);
});
