import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { access, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { CutlogError, throwIfAborted } from '#core';
import type { Store } from './store.js';

const copy = (from: string, to: string, signal?: AbortSignal) =>
  pipeline(createReadStream(from, { highWaterMark: 1 << 20 }), createWriteStream(to), { signal });

export function folderStore(root: string): Store {
  const failed = (signal?: AbortSignal) => (error: Error) => {
    throwIfAborted(signal);
    throw new CutlogError('FARM_UNAVAILABLE', `The store at ${root} cannot be used: ${error.message}`, {
      hint: 'Check that the folder is mounted and writable, and that both disks have room',
    });
  };
  const found = (name: string, signal?: AbortSignal) => (error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' && error.path === join(root, name) ? (false as const) : failed(signal)(error);

  async function put(target: string, path?: string, signal?: AbortSignal): Promise<void> {
    const draft = join(root, 'drafts', randomUUID());
    for (const file of [draft, target]) await mkdir(dirname(file), { recursive: true });
    try {
      await (path ? copy(path, draft, signal) : writeFile(draft, ''));
      await rename(draft, target);
    } finally {
      await rm(draft, { force: true });
    }
  }

  return {
    shown: root,
    has: (name) => access(join(root, name)).then(() => true, found(name)),
    get: (name, path, signal) => copy(join(root, name), path, signal).then(() => true, found(name, signal)),
    put: (name, path, signal) => put(join(root, name), path, signal).catch(failed(signal)),
    list: async (folder) => (await readdir(join(root, folder)).catch(found(folder))) || [],
    remove: (name) => rm(join(root, name), { force: true }).catch(failed()),
    close() {},
  };
}
