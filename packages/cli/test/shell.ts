import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { tempFolder } from '../../../fixtures/index.mjs';

export const BIN = fileURLToPath(new URL('../../../dist/bin.js', import.meta.url));

/** The built command, in a folder of its own. A line is split at its spaces; a list is passed as it is. */
export function shell() {
  const cwd = tempFolder();
  const start = (line, { input = '' as string | Buffer, env = {}, node = [] as string[] } = {}) => {
    const args = Array.isArray(line) ? line : line.split(' ');
    const child = spawn(process.execPath, [...node, BIN, ...args], {
      cwd,
      env: { ...process.env, CUTLOG_PROJECT: '', ...env },
    });
    const text = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (chunk) => {
        text[name] += chunk;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    const ended = new Promise<typeof text & { status: number | null }>((resolve) =>
      child.on('close', (status) => resolve({ ...text, status })),
    );
    return { child, ended };
  };
  const cutlog = (line, options?) => start(line, options).ended;
  const json = async (line, options?) => JSON.parse((await cutlog(`${line} --json`, options)).stdout);
  return { cwd, start, cutlog, json };
}
