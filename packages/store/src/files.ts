import { createHash } from 'node:crypto';
import { closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { copyFile, mkdir, open, rm, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { throwIfAborted } from '#core';

const BLOCK = 1 << 20;

export const SHA256 = /^[\da-f]{64}$/;

export function hashText(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** Blocks are used again, because memory taken outside the heap brings on full garbage collections. */
const spareBlocks: Buffer[] = [];
const MOST_SPARE = 4;

export async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const [hash, file] = [createHash('sha256'), await open(path)];
  const block = spareBlocks.pop() ?? Buffer.allocUnsafe(BLOCK);
  try {
    for (;;) {
      throwIfAborted(signal);
      const { bytesRead } = await file.read(block, 0, BLOCK);
      if (bytesRead === 0) return hash.digest('hex');
      hash.update(block.subarray(0, bytesRead));
    }
  } finally {
    if (spareBlocks.length < MOST_SPARE) spareBlocks.push(block);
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

/** Removes a temporary file. A failure must not hide the outcome of the work, and `gc` removes what is left. */
export function discard(path: string): Promise<void> {
  return rm(path, { force: true }).catch(() => {});
}

/** Whether two paths are hard links of one file. */
export function isSameFile(first: string, second: string): boolean {
  const [a, b] = [statSync(first, { bigint: true }), statSync(second, { bigint: true })];
  return a.nlink > 1n && a.dev === b.dev && a.ino === b.ino;
}

/** The room on a folder's disk. It is infinite where the file system does not tell. */
export async function freeBytes(folder: string): Promise<number> {
  const disk = await statfs(folder).catch(() => undefined);
  return disk?.blocks ? disk.bavail * disk.bsize : Number.POSITIVE_INFINITY;
}
