import { createHash } from 'node:crypto';
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { copyFile, mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { throwIfAborted } from '#core';

const BLOCK = 1 << 20;

export const SHA256 = /^[\da-f]{64}$/;

export function hashText(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

export async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const [hash, block, file] = [createHash('sha256'), Buffer.allocUnsafe(BLOCK), await open(path)];
  try {
    for (;;) {
      throwIfAborted(signal);
      const { bytesRead } = await file.read(block, 0, BLOCK);
      if (bytesRead === 0) return hash.digest('hex');
      hash.update(block.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
}

export function hashFileSync(path: string): string {
  const [hash, block, file] = [createHash('sha256'), Buffer.allocUnsafe(BLOCK), openSync(path, 'r')];
  try {
    for (let read = readSync(file, block); read > 0; read = readSync(file, block)) hash.update(block.subarray(0, read));
    return hash.digest('hex');
  } finally {
    closeSync(file);
  }
}

/** Copies a file, sharing its blocks where the file system can. */
export function clone(from: string, to: string): Promise<void> {
  return copyFile(from, to, constants.COPYFILE_FICLONE);
}

export async function syncFile(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}

/** Makes a rename in the folder durable. Some systems cannot sync a folder, and have no need to. */
export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path).catch(() => undefined);
  await folder?.sync().catch(() => undefined);
  await folder?.close();
}

export async function makeFolder(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true });
  if (first !== undefined) await syncFolder(dirname(first));
}
