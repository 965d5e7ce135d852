import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { chmod, link, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { nanoid } from 'nanoid';
import { CutlogError, quote, throwIfAborted } from '#core';
import { corrupt } from '../errors.js';
import {
  clone,
  discard,
  freeBytes,
  hashFile,
  hashFileSync,
  isSameFile,
  makeFolder,
  SHA256,
  syncFile,
  syncFolder,
} from '../files.js';
import type { Layout } from '../layout.js';
import { type Check, Checks, stampOf } from './checks.js';

/** File times are coarse. Backdated, a stored file shows even a write that follows at once. */
const BACKDATED = new Date('2000-01-01T00:00:00Z');
/** A hash is trusted for a second for each megabyte, so hashing again takes about a thousandth of the time. */
const BYTES_PER_TRUSTED_MS = 1000;
const NAMED = 'named';

type Condition = 'whole' | 'changed' | 'missing';

/** A file on its way in. It can be read under its hash at once, but stays only if it is kept. */
export interface Staged {
  sha256: string;
  keep(): Promise<void>;
  /** It never fails. */
  release(): Promise<void>;
}

/** Files stored under their SHA-256. */
export class Blobs {
  readonly #folder: string;
  readonly #staging: string;
  readonly #checks: Checks;
  readonly #onDamage: ((sha256: string) => void) | undefined;
  /** Calls that bring the same bytes read each other's copies, so all stay until the last call lets go. */
  readonly #staged = new Map<string, { copies: string[]; holders: Set<string> }>();

  /** `onDamage` is told of a file that has been changed, or that is put back after it was lost. */
  constructor(folder: string, { staging, checks }: Layout, onDamage?: (sha256: string) => void) {
    this.#folder = folder;
    this.#staging = staging;
    this.#checks = new Checks(join(checks, basename(folder)));
    this.#onDamage = onDamage;
  }

  /** Where the file with this hash can be read. One that has been written to is hashed first. */
  path(sha256: string): string {
    if (SHA256.test(sha256)) {
      const check = this.#checked(sha256);
      if (check?.whole) {
        if (!check.read) this.#checks.set(sha256, { ...check, read: true });
        return join(this.#folder, sha256);
      }
      const staged = this.#staged.get(sha256)?.copies[0];
      if (staged) return staged;
      if (check) throw this.#lost(sha256, 'has been changed');
    }
    throw this.#lost(sha256, 'is missing');
  }

  /** Reads every byte, trusting no earlier check. */
  async examine(sha256: string, signal?: AbortSignal): Promise<Condition> {
    const path = join(this.#folder, sha256);
    const stamp = stampOf(path);
    if (stamp === undefined) return 'missing';
    const found = await hashFile(path, signal).catch(() => throwIfAborted(signal));
    if (found === undefined) return 'missing';
    return this.#record(sha256, stamp, found).whole ? 'whole' : 'changed';
  }

  /**
   * Checks a file before anything made from it is reused. A failing disk changes bytes and no stamp, so a file is also hashed
   * if it has been read since a hash that is no longer trusted, or will not be in `aheadMs`.
   */
  async recheck(sha256: string, signal?: AbortSignal, aheadMs = 0): Promise<Condition> {
    const check = this.#validCheck(sha256);
    if (!check) return this.examine(sha256, signal);
    if (!check.whole) return 'changed';
    const trustedMs = statSync(join(this.#folder, sha256)).size / BYTES_PER_TRUSTED_MS;
    return check.read && Math.abs(Date.now() - check.at) + aheadMs > trustedMs ? this.examine(sha256, signal) : 'whole';
  }

  /** Copies in a file that was found to have this hash, unless it is stored already and whole. */
  async stage(original: string, sha256: string, signal?: AbortSignal): Promise<Staged> {
    const condition = await this.examine(sha256, signal);
    if (condition === 'whole') return { sha256, keep: async () => {}, release: async () => {} };
    // It may have been deleted because it was damaged.
    if (condition === 'missing' && this.#checks.get(sha256)) this.#onDamage?.(sha256);
    const copy = join(this.#staging, `${nanoid()}.staged`);
    try {
      await makeFolder(this.#staging);
      await clone(original, copy);
      await chmod(copy, 0o644);
      if ((await hashFile(copy, signal)) !== sha256) throw changed(original);
    } catch (error) {
      await discard(copy);
      throw error;
    }
    const shared = this.#staged.get(sha256) ?? { copies: [], holders: new Set() };
    shared.copies.push(copy);
    shared.holders.add(copy);
    this.#staged.set(sha256, shared);
    const release = async () => {
      if (!shared.holders.delete(copy) || shared.holders.size > 0) return;
      this.#staged.delete(sha256);
      for (const path of shared.copies) {
        try {
          this.#relinking(sha256, () => rmSync(path, { force: true }));
        } catch {
          // The write is recorded by now, and `gc` removes what is left.
        }
      }
    };
    return { sha256, keep: () => this.#keep(copy, sha256), release };
  }

  /** A copy under a name, for programs that go by extensions. They may write to it, so it is never a link. */
  async named(sha256: string, name: string): Promise<string> {
    const [stored, path] = [this.path(sha256), join(this.#folder, NAMED, sha256, basename(name))];
    const found = statSync(path, { throwIfNoEntry: false });
    const isUntouched = found?.size === statSync(stored).size && found.mtimeMs === BACKDATED.getTime();
    if (isUntouched && !isSameFile(path, stored)) return path;
    const copy = join(this.#staging, `${nanoid()}.staged`);
    try {
      await Promise.all([makeFolder(this.#staging), makeFolder(dirname(path))]);
      await clone(stored, copy);
      await chmod(copy, 0o644);
      await utimes(copy, BACKDATED, BACKDATED);
      await syncFile(copy);
      this.#relinking(sha256, () => renameSync(copy, path));
    } finally {
      await discard(copy);
    }
    return path;
  }

  /** Projects of format 1 may have hard links as names. One that cannot be replaced now is left for the next time. */
  async replaceLinks(): Promise<void> {
    const namesIn = (...folders: string[]) => readdir(join(this.#folder, NAMED, ...folders)).catch(() => []);
    const replace = async (sha256: string, name: string) => {
      const stored = join(this.#folder, sha256);
      if (!isSameFile(join(this.#folder, NAMED, sha256, name), stored)) return;
      if ((await freeBytes(this.#folder)) > statSync(stored).size) await this.named(sha256, name);
    };
    for (const sha256 of await namesIn()) {
      for (const name of await namesIn(sha256)) await replace(sha256, name).catch(() => {});
    }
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
    this.#checks.remove(sha256);
    return found?.size ?? 0;
  }

  async #keep(copy: string, sha256: string): Promise<void> {
    if (!this.#checked(sha256)?.whole) {
      const [twin, path] = [`${copy}.staged`, join(this.#folder, sha256)];
      await link(copy, twin).catch(() => clone(copy, twin));
      await utimes(twin, BACKDATED, BACKDATED);
      await syncFile(twin);
      await chmod(twin, 0o444);
      await makeFolder(this.#folder);
      await rename(twin, path);
      this.#record(sha256, stampOf(path) ?? '', sha256);
      await this.#renewNames(sha256);
    }
    await syncFolder(this.#folder);
  }

  /** Exported timelines point at these names, which may hold the bytes that were replaced. */
  async #renewNames(sha256: string): Promise<void> {
    const folder = join(this.#folder, NAMED, sha256);
    for (const name of await readdir(folder).catch(() => [])) {
      await rm(join(folder, name), { force: true });
      await this.named(sha256, name);
    }
  }

  /** The last check, if nothing has touched the file since. */
  #validCheck(sha256: string): Check | undefined {
    const check = this.#checks.get(sha256);
    return check && check.stamp === stampOf(join(this.#folder, sha256)) ? check : undefined;
  }

  /** A valid check, made now if need be. Nothing if the file is missing. */
  #checked(sha256: string): Check | undefined {
    const path = join(this.#folder, sha256);
    const stamp = stampOf(path);
    if (stamp === undefined) return undefined;
    return this.#validCheck(sha256) ?? this.#record(sha256, stamp, hashFileSync(path));
  }

  #record(sha256: string, stamp: string, found: string): Check {
    const check = { stamp, whole: found === sha256, at: Date.now(), read: false };
    if (!check.whole && this.#checks.get(sha256)?.whole !== false) this.#onDamage?.(sha256);
    this.#checks.set(sha256, check);
    return check;
  }

  /** Making or removing a hard link changes the stamp and no byte, so the check is carried over it. */
  #relinking(sha256: string, change: () => void): void {
    const check = this.#validCheck(sha256);
    change();
    if (check) this.#checks.set(sha256, { ...check, stamp: stampOf(join(this.#folder, sha256)) ?? '' });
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
