import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../../../fixtures/index.mjs';
import { locate } from '../../../render/src/ffmpeg/binaries.js';

/** Until the test ends, prerendering has the test's own priority. Other tests would starve it. */
export function raisePriority() {
  const raised = os.getPriority() - 10;
  const spy = vi.spyOn(os, 'getPriority').mockReturnValue(raised);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

export const until = (check) => vi.waitFor(check, { timeout: 100_000, interval: 20 });

export const entriesIn = (path, kind) => {
  const folder = join(path, 'cache', kind);
  return existsSync(folder) ? readdirSync(folder) : [];
};

/** From Linux: the state (`T` is suspended) and niceness of a process, or nothing if it has ended. */
export function statusOf(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return fields[0] === 'Z' ? undefined : { state: fields[0], nice: Number(fields[16]), parent: Number(fields[1]) };
  } catch {
    return undefined;
  }
}

/** Puts a script before ffmpeg that notes each chunk begun by prerendering, and holds it up until `release`. */
export function holdChunks() {
  const folder = tempFolder();
  const [script, log, hold] = ['ffmpeg', 'log', 'hold'].map((name) => join(folder, name));
  const text = `#!/bin/sh
case "$TMPDIR $*" in */cache/calls/*/sources/*libx264*)
  echo $$ >> '${log}'
  while [ -e '${hold}' ]; do sleep 0.05; done
esac
exec '${locate('ffmpeg')}' "$@"
`;
  writeFileSync(script, text, { mode: 0o755 });
  for (const file of [log, hold]) writeFileSync(file, '');
  vi.stubEnv('CUTLOG_FFMPEG', script);
  onTestFinished(() => void vi.unstubAllEnvs());
  const begun = () => readFileSync(log, 'utf8').split('\n').filter(Boolean).map(Number);
  return { begun, running: () => begun().filter(statusOf), release: () => rmSync(hold) };
}
