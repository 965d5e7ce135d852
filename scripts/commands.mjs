// Setup imports this before any package is installed, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

export const inRoot = (...parts) => join(ROOT, ...parts);

export const works = (command, args) => spawnSync(command, args, { stdio: 'ignore' }).status === 0;

/** Runs a command, by default in the checkout and in view, and throws if it fails. It gives any output that is piped. */
export function run(command, args, { env, ...options } = {}) {
  const settings = { cwd: ROOT, stdio: 'inherit', encoding: 'utf8', env: { ...process.env, ...env }, ...options };
  const { status, error, stdout, stderr } = spawnSync(command, args, settings);
  if (status === 0) return stdout;
  const said = [error?.message, stdout, stderr].filter(Boolean).join('\n');
  throw new Error(`\`${[command, ...args].join(' ')}\` failed\n${said}`.trim());
}

/** The same, but silent unless it fails. */
export const capture = (command, args, options) => run(command, args, { ...options, stdio: 'pipe' });

/** On Windows `npm` is a batch file, which only a shell can start; the script behind it needs none. */
export function npm(args, options) {
  const script = process.env.npm_execpath;
  return script?.endsWith('npm-cli.js') ? run(process.execPath, [script, ...args], options) : run('npm', args, options);
}
