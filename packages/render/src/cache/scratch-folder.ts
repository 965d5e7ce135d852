import { appendFileSync, existsSync, mkdirSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { namesIn, remove, textOf, unlessMissing } from './files.js';
import { belongsTo, isRunning, newOwner } from './owner.js';

const PINS = 'pins';
const PURGED = 'purged';
const HEARTBEAT_MS = 2000;
/** After this long without a heartbeat, a call whose process cannot be seen is taken for dead. */
const UNSEEN_MS = 600_000;

const scratchFoldersIn = (root: string) => join(root, 'calls');

/** The sources that have been purged since a scratch folder was made. */
export const purgedSince = (folder: string): string[] => textOf(join(folder, PURGED))?.split('\n') ?? [];

/** A running call's folder: its scratch files, the list of entries that it uses, and a heartbeat. */
export class ScratchFolder {
  readonly owner = newOwner();
  readonly #folder: string;
  readonly #pinned = new Set<string>();
  readonly #heartbeat: NodeJS.Timeout;
  #names = 0;

  constructor(root: string) {
    this.#folder = join(scratchFoldersIn(root), this.owner);
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(join(this.#folder, PINS), '');
    this.#heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
  }

  get path(): string {
    return this.#folder;
  }

  get isGone(): boolean {
    return !existsSync(join(this.#folder, PINS));
  }

  /** The sources that have been purged since the call began. */
  get purged(): string[] {
    return purgedSince(this.#folder);
  }

  newPath(): string {
    return join(this.#folder, String(this.#names++));
  }

  pin(key: string): void {
    if (this.#pinned.has(key)) return;
    appendFileSync(join(this.#folder, PINS), `${key}\n`);
    this.#pinned.add(key);
  }

  /** Moves an entry out of the cache and into this folder, in one step, and gives its new path. */
  unpublish(folder: string): string {
    const location = this.newPath();
    unlessMissing(() => renameSync(folder, location));
    return location;
  }

  close(): void {
    clearInterval(this.#heartbeat);
    remove(this.#folder);
  }

  #beat(): void {
    try {
      utimesSync(this.#folder, new Date(), new Date());
    } catch {
      clearInterval(this.#heartbeat);
    }
  }
}

/** Milliseconds since a call last sent a heartbeat; infinite once it has ended or died. */
export function msSinceHeartbeat(root: string, owner: string): number {
  const beat = unlessMissing(() => statSync(join(scratchFoldersIn(root), basename(owner))).mtimeMs);
  return beat === undefined || isRunning(owner) === false ? Number.POSITIVE_INFINITY : Date.now() - beat;
}

/** Removes what killed calls left behind. */
export function removeDeadScratchFolders(root: string): void {
  for (const owner of namesIn(scratchFoldersIn(root))) {
    if (!isRunning(owner) && msSinceHeartbeat(root, owner) > UNSEEN_MS) remove(join(scratchFoldersIn(root), owner));
  }
}

/** Removes what a process of this machine has left, for the one who killed it. */
export function removeScratchFoldersOf(root: string, pid: number): void {
  for (const owner of namesIn(scratchFoldersIn(root))) {
    if (belongsTo(owner, pid)) remove(join(scratchFoldersIn(root), owner));
  }
}

/** Tells every running call that it must publish nothing more from a source. */
export function announcePurge(root: string, sha256: string): void {
  for (const owner of namesIn(scratchFoldersIn(root))) {
    unlessMissing(() => appendFileSync(join(scratchFoldersIn(root), owner, PURGED), `${sha256}\n`));
  }
}

/** Whether a call of any program is at work. Work that nobody asked for pins nothing, and so does not count. */
export function isCacheInUse(root: string): boolean {
  return namesIn(scratchFoldersIn(root)).some(
    (owner) => textOf(join(scratchFoldersIn(root), owner, PINS)) && msSinceHeartbeat(root, owner) < 3 * HEARTBEAT_MS,
  );
}

export function isPinned(root: string, key: string): boolean {
  return namesIn(scratchFoldersIn(root)).some((owner) =>
    textOf(join(scratchFoldersIn(root), owner, PINS))?.includes(key),
  );
}
