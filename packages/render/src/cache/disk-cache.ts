import { existsSync, mkdirSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { CutlogError, canonical, throwIfAborted } from '#core';
import type { Cache, CacheKey, Entry } from './cache.js';
import { completeEntry, isWhole, type Manifest, markUsed, pinForUser, readManifest } from './entry.js';
import { evictIfNeeded } from './eviction.js';
import { remove } from './files.js';
import { type Location, locationOf, publish } from './layout.js';
import { tryLock } from './locks.js';
import { ScratchFolder } from './scratch-folder.js';
import { addToEstimate } from './size-estimate.js';
import type { SpareRoom } from './spare-room.js';

const SHA256 = /\b[0-9a-f]{64}\b/g;
const LONGEST_PAUSE_MS = 200;

/** The text of remembered values, by its hash. */
const texts = new LRUCache<string, string>({ maxSize: 16 << 20, sizeCalculation: (text) => text.length });

const dotted = (extension: string) => (extension.startsWith('.') ? extension : `.${extension}`);

/**
 * The cache as one call sees it. Nothing is written until it is first used.
 * Work that nobody has asked for is given `spareRoom`. It may be suspended at any moment, so it locks and pins nothing.
 */
export class DiskCache implements Cache {
  readonly #root: string;
  readonly #signal: AbortSignal | undefined;
  readonly #spareRoom: SpareRoom | undefined;
  readonly #pending = new Map<string, Promise<Entry<unknown>>>();
  readonly #paths = new Set<string>();
  /** The sources of each file that this call has taken, by the file's hash. */
  readonly #sources = new Map<string, string[]>();
  #openFolder: ScratchFolder | undefined;
  #metPurge = false;

  constructor(root: string, signal?: AbortSignal, spareRoom?: SpareRoom) {
    this.#root = resolve(root);
    this.#signal = signal;
    this.#spareRoom = spareRoom;
  }

  async find<Note>(cacheKey: CacheKey): Promise<Entry<Note> | undefined> {
    return this.#find(locationOf(this.#root, cacheKey));
  }

  async getOrCreate<Note>(cacheKey: CacheKey, make: (path: string) => Promise<Note>): Promise<Entry<Note>> {
    const location = locationOf(this.#root, cacheKey);
    const pending = this.#pending.get(location.key);
    if (pending) return { ...((await pending) as Entry<Note>), made: false };
    const making = this.#spareRoom
      ? this.#findOrMakeUnlocked(location, cacheKey, make)
      : this.#findOrMake(location, cacheKey, make);
    const entry = making.finally(() => this.#pending.delete(location.key));
    this.#pending.set(location.key, entry);
    return entry;
  }

  async remember<Value>(kind: string, inputs: unknown, compute: () => Promise<Value>): Promise<Value> {
    const { path, sha256 } = await this.getOrCreate({ kind: kind, extension: 'json', inputs }, async (draft) =>
      writeFile(draft, JSON.stringify(await compute())),
    );
    const text = texts.get(sha256) ?? (await readFile(path, 'utf8'));
    texts.set(sha256, text);
    return JSON.parse(text) as Value;
  }

  scratch(extension: string): string {
    return this.#scratchFolder.newPath() + dotted(extension);
  }

  pinForUser({ path }: Pick<Entry, 'path'>): void {
    if (!this.#spareRoom) pinForUser(dirname(path));
  }

  /** Whether someone has deleted files that this call relied on. */
  hasLostFiles(): boolean {
    return this.#metPurge || this.#openFolder?.isGone === true || [...this.#paths].some((path) => !existsSync(path));
  }

  /** Waits for the entries that are still being made, unpins everything, and brings the cache within its bound. */
  async close(maxBytes: number): Promise<void> {
    await Promise.allSettled(this.#pending.values());
    if (!this.#openFolder) return;
    try {
      this.#openFolder.close();
      if (!this.#spareRoom) evictIfNeeded(this.#root, maxBytes);
    } catch {
      // The call's own outcome matters more, and the next call evicts again.
    }
  }

  get #scratchFolder(): ScratchFolder {
    throwIfAborted(this.#signal);
    this.#openFolder ??= new ScratchFolder(this.#root);
    return this.#openFolder;
  }

  async #find<Note>(location: Location): Promise<Entry<Note> | undefined> {
    if (this.#spareRoom) throwIfAborted(this.#signal);
    else this.#scratchFolder.pin(location.key);
    const manifest = readManifest(location.folder);
    return manifest && (await isWhole(location.folder, manifest)) ? this.#take(location, manifest, false) : undefined;
  }

  #take<Note>({ folder }: Location, { file, sha256, bytes, note, sources }: Manifest, made: boolean): Entry<Note> {
    const path = join(folder, file);
    if (this.#spareRoom) this.#spareRoom.markUsed(folder);
    else markUsed(folder);
    this.#paths.add(path);
    this.#sources.set(sha256, [...new Set([...(this.#sources.get(sha256) ?? []), ...sources])]);
    return { path, sha256, bytes, note: note as Note, made };
  }

  async #findOrMake<Note>(
    location: Location,
    cacheKey: CacheKey,
    make: (path: string) => Promise<Note>,
  ): Promise<Entry<Note>> {
    for (let pause = 5; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      const found = await this.#find<Note>(location);
      if (found) return found;
      const release = tryLock(this.#root, location.key, this.#scratchFolder.owner);
      try {
        const entry = release && ((await this.#find<Note>(location)) ?? (await this.#make(location, cacheKey, make)));
        if (entry) return entry;
      } finally {
        release?.();
      }
      await sleep(pause);
    }
  }

  async #findOrMakeUnlocked<Note>(
    location: Location,
    cacheKey: CacheKey,
    make: (path: string) => Promise<Note>,
  ): Promise<Entry<Note>> {
    const entry =
      (await this.#find<Note>(location)) ??
      (await this.#make(location, cacheKey, make)) ??
      (await this.#find<Note>(location));
    if (entry) return entry;
    throw new CutlogError('RENDER_FAILED', `The cache's entry ${location.key} is damaged`, {
      hint: 'A render replaces it',
    });
  }

  /** Gives nothing if another call published the entry first. */
  async #make<Note>(location: Location, cacheKey: CacheKey, make: (path: string) => Promise<Note>) {
    // Without the lock, what is there may be another call's new entry, and not a damaged one.
    if (this.#spareRoom) this.#spareRoom.admit(0);
    else remove(this.#scratchFolder.unpublish(location.folder));
    const draft = this.#scratchFolder.newPath();
    mkdirSync(draft);
    try {
      const path = join(draft, location.key.slice(0, 12) + dotted(cacheKey.extension));
      const note = await make(path);
      const manifest = await completeEntry(path, { note, sources: this.#sourcesOf(cacheKey) });
      this.#spareRoom?.admit(manifest.bytes);
      addToEstimate(this.#root, manifest.bytes);
      this.#refuseIfPurged(manifest, draft);
      if (!publish(draft, location)) return undefined;
      // A purge is announced before it looks for entries, so either it sees this one or this sees it.
      this.#refuseIfPurged(manifest, location.folder);
      this.#spareRoom?.markMade(location.folder);
      return this.#take<Note>(location, manifest, true);
    } finally {
      remove(draft);
    }
  }

  /** What this call has read of a purged source may be damaged, so its work must start again. */
  #refuseIfPurged({ sources }: Manifest, folder: string): void {
    const source = this.#openFolder?.purged.find((sha256) => sources.includes(sha256));
    if (!source) return;
    remove(folder);
    this.#metPurge = true;
    throw new CutlogError('RENDER_FAILED', `The source ${source} was purged or found damaged during the render`, {
      hint: 'Call again',
    });
  }

  #sourcesOf({ inputs }: CacheKey): string[] {
    const named = new Set(canonical([inputs]).match(SHA256));
    // A render can have the very bytes of a source, so a hash that names an entry may name a source too.
    return [...new Set([...named].flatMap((hash) => [hash, ...(this.#sources.get(hash) ?? [])]))];
  }
}
