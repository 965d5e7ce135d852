import { statSync, utimesSync } from 'node:fs';
import { chmod, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { nanoid } from 'nanoid';
import { CutlogError, quote } from '#core';
import { corrupt } from './errors.js';
import { clone, hashFile, hashFileSync, makeFolder, SHA256, syncFile, syncFolder } from './files.js';

/** Stored files carry this time. One that shows another has been touched, and is hashed again before it is used. */
const STAMP = new Date('2000-01-01T00:00:00Z');

/** A file on its way in. It can be read under its hash at once, but stays only if it is kept. */
export interface Staged {
  sha256: string;
  keep(): Promise<void>;
  release(): Promise<void>;
}

/** Files stored under their SHA-256. */
export class Blobs {
  readonly #folder: string;
  readonly #staging: string;
  readonly #staged = new Map<string, string>();

  constructor(folder: string, staging: string) {
    this.#folder = folder;
    this.#staging = staging;
  }

  /** Where the file with this hash can be read. */
  path(sha256: string): string {
    if (SHA256.test(sha256)) {
      const condition = this.#condition(sha256);
      if (condition === 'whole') return join(this.#folder, sha256);
      const [staged] = [...this.#staged].find(([, hash]) => hash === sha256) ?? [];
      if (staged) return staged;
      if (condition === 'changed') throw this.#lost(sha256, 'has been changed');
    }
    throw this.#lost(sha256, 'is missing');
  }

  /** Reads every byte, trusting no stamp. */
  async examine(sha256: string): Promise<'whole' | 'changed' | 'missing'> {
    const found = await hashFile(join(this.#folder, sha256)).catch(() => undefined);
    if (found === undefined) return 'missing';
    if (found === sha256) return 'whole';
    // Without its stamp, no later render will trust it either.
    await utimes(join(this.#folder, sha256), new Date(), new Date()).catch(() => undefined);
    return 'changed';
  }

  /** Copies in a file that was found to have this hash, unless it is stored already. */
  async stage(original: string, sha256: string, signal?: AbortSignal): Promise<Staged> {
    if (this.#condition(sha256) === 'whole') return { sha256, keep: async () => {}, release: async () => {} };
    const copy = join(this.#staging, `${nanoid()}.staged`);
    const release = async () => {
      if (this.#staged.delete(copy)) await rm(copy, { force: true });
    };
    try {
      await makeFolder(this.#staging);
      await clone(original, copy);
      await chmod(copy, 0o644);
      if ((await hashFile(copy, signal)) !== sha256) throw changed(original);
    } catch (error) {
      await rm(copy, { force: true });
      throw error;
    }
    this.#staged.set(copy, sha256);
    return { sha256, keep: () => this.#keep(copy, sha256), release };
  }

  async hashes(): Promise<string[]> {
    return (await readdir(this.#folder).catch(() => [])).filter((name) => SHA256.test(name));
  }

  /** Gives the bytes freed. */
  async remove(sha256: string): Promise<number> {
    const path = join(this.#folder, sha256);
    const found = await stat(path).catch(() => undefined);
    await rm(path, { force: true });
    return found?.size ?? 0;
  }

  async #keep(copy: string, sha256: string): Promise<void> {
    if (!this.#staged.has(copy)) return;
    await utimes(copy, STAMP, STAMP);
    await syncFile(copy);
    await chmod(copy, 0o444);
    await makeFolder(this.#folder);
    await rename(copy, join(this.#folder, sha256));
    this.#staged.delete(copy);
    await syncFolder(this.#folder);
  }

  #condition(sha256: string): 'whole' | 'changed' | 'missing' {
    const path = join(this.#folder, sha256);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) return 'missing';
    if (found.mtimeMs === STAMP.getTime()) return 'whole';
    if (hashFileSync(path) !== sha256) return 'changed';
    try {
      utimesSync(path, STAMP, STAMP);
    } catch {
      // A project on a read-only disk is hashed each time.
    }
    return 'whole';
  }

  #lost(sha256: string, how: string): CutlogError {
    return corrupt(`The stored file ${join(this.#folder, sha256)} ${how}`, 'Import the original again to put it back');
  }
}

export function changed(path: string): CutlogError {
  return new CutlogError('SOURCE_CHANGED', `${quote(path)} changed while it was being read`, {
    hint: 'Wait until it has been written in full, and call again',
  });
}

const ABANDONED_AFTER_MS = 3_600_000;

/** Removes the copies that a killed process left half way in, and gives the bytes freed. */
export async function sweepStaging(staging: string): Promise<number> {
  let freed = 0;
  for (const name of await readdir(staging).catch(() => [])) {
    const found = await stat(join(staging, name)).catch(() => undefined);
    if (!found || !name.endsWith('.staged') || Date.now() - found.ctimeMs < ABANDONED_AFTER_MS) continue;
    await rm(join(staging, name), { force: true });
    freed += found.size;
  }
  return freed;
}
