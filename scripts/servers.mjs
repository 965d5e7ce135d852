// The servers that the farm's tests and benchmark start. Setup imports this before any package is installed.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { inRoot } from './commands.mjs';

/** Each program's package in conda-forge. */
export const SERVERS = { 'redis-server': 'redis-server', weed: 'seaweedfs' };

export function findServer(program) {
  const folders = [...process.env.PATH.split(delimiter), inRoot('.tools', SERVERS[program], 'bin')];
  return folders.map((folder) => join(folder, program)).find(existsSync);
}
