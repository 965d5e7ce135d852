import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Runs Node and gives what it printed. An argument may be the URL of a file. */
export async function node(...args) {
  const words = args.map((arg) => (arg instanceof URL ? fileURLToPath(arg) : arg));
  return (await promisify(execFile)(process.execPath, words)).stdout;
}
