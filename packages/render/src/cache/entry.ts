import { renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { nanoid } from 'nanoid';
import { isMissing, textOf, unlessMissing } from './files.js';
import { hashOfFile, hashOfText } from './hash.js';

/** An entry is a folder that holds a file and this description of it, so one rename publishes or removes both. */
export interface Manifest {
  file: string;
  sha256: string;
  bytes: number;
  note: unknown;
  /** The hashes of the sources that the file was made from. */
  sources: string[];
  /** What the file system said of the file when it was last hashed. */
  stamp: string;
}

const MANIFEST = 'label';
const USER_PIN = 'lent';
const USER_PIN_MS = 3600_000;

/** Changes with any write to the file, and after a restart, which may have lost writes. */
function stampOf(path: string): string {
  const { ino, size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
  const bootMinute = Math.round((Date.now() / 1000 - uptime()) / 60);
  return [ino, size, mtimeNs, ctimeNs, bootMinute].join();
}

function writeManifest(folder: string, manifest: Manifest): void {
  const text = JSON.stringify(manifest);
  const draft = join(folder, nanoid());
  writeFileSync(draft, `${hashOfText(text)}\n${text}`);
  renameSync(draft, join(folder, MANIFEST));
}

export function readManifest(folder: string): Manifest | undefined {
  const [hash, text] = textOf(join(folder, MANIFEST))?.split('\n') ?? [];
  return text !== undefined && hashOfText(text) === hash ? (JSON.parse(text) as Manifest) : undefined;
}

/** Turns the folder that holds a newly made file into an entry. */
export async function completeEntry(path: string, about: Pick<Manifest, 'note' | 'sources'>): Promise<Manifest> {
  // File times are coarse. Backdated, the file shows even a write that follows at once.
  const earlier = new Date(Date.now() - 5000);
  utimesSync(path, earlier, earlier);
  const [stamp, bytes] = [stampOf(path), statSync(path).size];
  const manifest = { file: basename(path), sha256: await hashOfFile(path), bytes, stamp, ...about };
  writeManifest(dirname(path), manifest);
  return manifest;
}

/** Whether the file is what its manifest says. One that nothing has touched is read only for a thorough check. */
export async function isWhole(folder: string, manifest: Manifest, { thorough = false } = {}): Promise<boolean> {
  const path = join(folder, manifest.file);
  try {
    const stamp = stampOf(path);
    if (!thorough && stamp === manifest.stamp) return true;
    const whole = (await hashOfFile(path)) === manifest.sha256;
    if (whole && !thorough) writeManifest(folder, { ...manifest, stamp });
    if (!whole && stamp === manifest.stamp) writeManifest(folder, { ...manifest, stamp: '' });
    return whole;
  } catch (error) {
    if (isMissing(error)) return false;
    throw error;
  }
}

export function markUsed(folder: string, at = new Date()): void {
  unlessMissing(() => utimesSync(folder, at, at));
}

export function lastUsed(folder: string): number | undefined {
  return unlessMissing(() => statSync(folder).mtimeMs);
}

export function pinForUser(folder: string): void {
  writeFileSync(join(folder, USER_PIN), new Date().toISOString());
}

export function isPinnedForUser(folder: string): boolean {
  return Date.now() - Date.parse(textOf(join(folder, USER_PIN)) ?? '') < USER_PIN_MS;
}
