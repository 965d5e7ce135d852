import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { explained } from '../runtime/storage-failure.js';
import { isPinnedForUser, isWhole, lastUsed, readManifest } from './entry.js';
import { remove, unlessFull } from './files.js';
import { allLocations, type Location, publish } from './layout.js';
import { removeAbandonedLocks } from './locks.js';
import { announcePurge, isPinned, removeDeadScratchFolders, ScratchFolder } from './scratch-folder.js';
import { estimatedBytes, recount } from './size-estimate.js';

/** Runs a task that frees space, and gives the bytes freed. A full disk may have no room for its scratch folder. */
function withScratchFolder(root: string, task: (scratchFolder: ScratchFolder | undefined) => number): number {
  if (!existsSync(root)) return 0;
  try {
    removeDeadScratchFolders(root);
    removeAbandonedLocks(root);
    const scratchFolder = unlessFull(() => new ScratchFolder(root));
    try {
      return task(scratchFolder);
    } finally {
      scratchFolder?.close();
    }
  } catch (error) {
    throw explained(error, root);
  }
}

/** Moves an entry to the scratch folder or, on a full disk, removes it in place. A call that misses it starts again. */
function unpublish(folder: string, scratchFolder: ScratchFolder | undefined): string | undefined {
  const taken = unlessFull(() => scratchFolder?.unpublish(folder));
  if (!taken) remove(folder);
  return taken;
}

function evict(root: string, location: Location, scratchFolder: ScratchFolder | undefined): boolean {
  const isNeeded = (folder: string) => isPinned(root, location.key) || isPinnedForUser(folder);
  if (isNeeded(location.folder)) return false;
  const taken = unpublish(location.folder, scratchFolder);
  if (!taken) return true;
  // A call pins an entry before it looks for it, so a second look finds any call that saw this one.
  if (isNeeded(taken) && existsSync(taken) && publish(taken, location)) return false;
  remove(taken);
  return true;
}

/**
 * Removes entries, least recently used first, until `maxBytes` are left or the rest are in use or have been used since
 * `usedBefore`. Gives the bytes freed.
 */
export function collect(root: string, maxBytes: number, usedBefore = Number.POSITIVE_INFINITY): number {
  return withScratchFolder(root, (scratchFolder) => {
    let freed = 0;
    recount(root, () => {
      const entries = allLocations(root)
        .map((location) => ({
          ...location,
          used: lastUsed(location.folder) ?? 0,
          bytes: readManifest(location.folder)?.bytes,
        }))
        .sort((a, b) => a.used - b.used);
      const total = entries.reduce((sum, { bytes = 0 }) => sum + bytes, 0);
      for (const entry of entries) {
        const unwanted = (total - freed > maxBytes && entry.used < usedBefore) || entry.bytes === undefined;
        if (unwanted && evict(root, entry, scratchFolder)) freed += entry.bytes ?? 0;
      }
      return total - freed;
    });
    return freed;
  });
}

/** What follows every call. It walks through the cache only if that may have outgrown its bound. */
export function evictIfNeeded(root: string, maxBytes: number): void {
  if (estimatedBytes(root) > maxBytes) collect(root, maxBytes);
  else removeDeadScratchFolders(root);
}

/** Removes all that was made from a source, even what is in use, pinned or still being made. Gives the bytes freed. */
export function purge(root: string, sha256: string): number {
  return withScratchFolder(root, (scratchFolder) => {
    let freed = 0;
    announcePurge(root, sha256);
    for (const location of allLocations(root)) {
      const { folder } = location;
      const manifest = readManifest(folder);
      // What was made from no file, such as the picture of a caption, may still hold what was said in this one.
      if (manifest?.sources.length === 0 && evict(root, location, scratchFolder)) freed += manifest.bytes;
      if (manifest && !manifest.sources.includes(sha256)) continue;
      unpublish(folder, scratchFolder);
      freed += manifest?.bytes ?? 0;
    }
    return freed;
  });
}

/** The paths of the cached files whose content is not what was stored. Every byte is read. */
export async function findDamaged(root: string): Promise<string[]> {
  const paths: string[] = [];
  for (const { folder } of allLocations(root)) {
    const manifest = readManifest(folder);
    const whole = manifest && (await isWhole(folder, manifest, { thorough: true }));
    if (!whole && existsSync(folder)) paths.push(join(folder, manifest?.file ?? ''));
  }
  return paths;
}
