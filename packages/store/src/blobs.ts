import { existsSync, statSync, utimesSync } from 'node:fs';
import { chmod, link, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { nanoid } from 'nanoid';
import { CutlogError, quote } from '#core';
import { codeOf, corrupt } from './errors.js';
import { clone, hashFile, hashFileSync, makeFolder, SHA256, syncFile, syncFolder } from './files.js';

/** Stored files carry this time. One that shows another has been touched, and is hashed again before it is used. */
const STAMP = new Date('2000-01-01T00:00:00Z');
const NAMED = 'named';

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
  /** Calls that bring the same bytes read each other's copies, so all stay until the last call lets go. */
  readonly #staged = new Map<string, { copies: string[]; holders: Set<string> }>();

  constructor(folder: string, staging: string) {
    this.#folder = folder;
    this.#staging = staging;
  }

  /** Where the file with this hash can be read. */
  path(sha256: string): string {
    if (SHA256.test(sha256)) {
      const condition = this.#condition(sha256);
      if (condition === 'whole') return join(this.#folder, sha256);
      const staged = this.#staged.get(sha256)?.copies[0];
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
    try {
      await makeFolder(this.#staging);
      await clone(original, copy);
      await chmod(copy, 0o644);
      if ((await hashFile(copy, signal)) !== sha256) throw changed(original);
    } catch (error) {
      await rm(copy, { force: true });
      throw error;
    }
    const shared = this.#staged.get(sha256) ?? { copies: [], holders: new Set() };
    shared.copies.push(copy);
    shared.holders.add(copy);
    this.#staged.set(sha256, shared);
    const release = async () => {
      if (!shared.holders.delete(copy) || shared.holders.size > 0) return;
      this.#staged.delete(sha256);
      for (const path of shared.copies) await rm(path, { force: true });
    };
    return { sha256, keep: () => this.#keep(copy, sha256), release };
  }

  /** The same file under a name, for programs that go by extensions. It is a hard link where there can be one. */
  async named(sha256: string, name: string): Promise<string> {
    const [stored, path] = [this.path(sha256), join(this.#folder, NAMED, sha256, basename(name))];
    if (statSync(path, { throwIfNoEntry: false })?.size === statSync(stored).size) return path;
    await makeFolder(dirname(path));
    await rm(path, { force: true });
    await link(stored, path).catch((error) => (codeOf(error) === 'EEXIST' ? undefined : clone(stored, path)));
    return path;
  }

  has(sha256: string): boolean {
    return existsSync(join(this.#folder, sha256));
  }

  async hashes(): Promise<string[]> {
    return (await readdir(this.#folder).catch(() => [])).filter((name) => SHA256.test(name));
  }

  /** Gives the bytes freed. */
  async remove(sha256: string): Promise<number> {
    const path = join(this.#folder, sha256);
    const found = await stat(path).catch(() => undefined);
    await rm(join(this.#folder, NAMED, sha256), { force: true, recursive: true });
    await rm(path, { force: true });
    return found?.size ?? 0;
  }

  async #keep(copy: string, sha256: string): Promise<void> {
    if (this.#condition(sha256) !== 'whole') {
      const twin = `${copy}.staged`;
      await link(copy, twin).catch(() => clone(copy, twin));
      await utimes(twin, STAMP, STAMP);
      await syncFile(twin);
      await chmod(twin, 0o444);
      await makeFolder(this.#folder);
      await rename(twin, join(this.#folder, sha256));
    }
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
    await rm(join(staging, name), { force: true, recursive: true });
    freed += found.size;
  }
  return freed;
}
