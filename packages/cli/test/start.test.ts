import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { HISTORY_CALLS } from '#sdk';
import { markedVideo } from '../../../fixtures/index.mjs';
import { kebab } from '../src/parse/syntax.js';
import { BIN, shell } from './shell.js';

/** Loader hooks that list each module that a process imports. */
const HOOKS = `import { appendFileSync } from 'node:fs';
export function load(url, context, next) {
  appendFileSync('loaded.txt', url + '\\n');
  return next(url, context);
}`;
const REGISTER = `import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);`;

const { cwd, cutlog, json } = shell();

beforeAll(async () => {
  writeFileSync(join(cwd, 'hooks.mjs'), HOOKS);
  writeFileSync(join(cwd, 'register.mjs'), REGISTER);
  await cutlog(['import', await markedVideo({ sound: false })]);
});

test('`cutlog log` loads neither the edits nor the renderer, and little in all', async () => {
  const { status, stdout } = await cutlog('log', { node: ['--import', './register.mjs'] });
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining('import') });
  const urls = readFileSync(join(cwd, 'loaded.txt'), 'utf8').split('\n');
  const files = urls.filter((url) => url.startsWith('file:')).map((url) => fileURLToPath(url));
  const code = files.map((path) => readFileSync(path, 'utf8')).join('\n');
  const built = readdirSync(dirname(BIN))
    .map((name) => readFileSync(join(dirname(BIN), name), 'utf8'))
    .join('\n');

  for (const part of ['const BUILT_IN_EDITS', 'function writeEdits', 'function createRenderer', 'function writeOtio']) {
    expect([built.includes(part), code.includes(part)], part).toEqual([true, false]);
  }
  expect(files.filter((path) => path.includes('node_modules'))).toEqual([expect.stringContaining('better-sqlite3')]);
  expect(files.length).toBeLessThan(12);
  expect(files.reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThan(1_100_000);
});

test('every history command works without the edits', { tags: ['slow'] }, async () => {
  await cutlog('trim --end 1');
  const { id } = await json('note --at 0.5 --text Brighter');
  const words = {
    note: '--at 0.2 --text Shorter',
    resolveNote: id,
    acceptNote: id,
    reopenNote: id,
    show: 'main',
    diff: 'main~1 main',
    blame: '0.5',
    locate: '0.5',
    revertTo: 'main~1',
    fork: 'other',
    label: 'first',
  };
  for (const { name } of HISTORY_CALLS) {
    const { status, stderr } = await cutlog(`${kebab(name)} ${words[name] ?? ''}`.trim());
    expect(status, `${name}: ${stderr}`).toBe(0);
  }
});
