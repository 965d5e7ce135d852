import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type ActionRecord, type EditRecord, isCaptionFormat, ownerFor, ownersOfText, tracksOf } from '#core';
import { hashFile, type Store } from '#store';
import { allNotes } from '../project/notes.js';

/** What a project holds of one source, besides the file itself. */
export interface PurgeScope {
  /** Whether the log has, or had, any of its words. */
  hasWords: boolean;
  /** How many notes on its material still have their text. */
  notes: number;
  /** The transcript and caption files that hold its words. */
  transcripts: string[];
  /** The copies that the project keeps of replaced files which hold it. */
  kept: string[];
  /** The other files whose renders may show its words. */
  captioned: string[];
  /** The records of format 1 from which its words cannot be taken. */
  unerasable: string[];
}

const editsOf = ({ views, log }: Store, filter: { sha256: string } | { type: string }) =>
  views.recordIds(filter).flatMap((id) => {
    const record = log.get(id);
    return record.kind === 'edit' ? [record] : [];
  });

export const readersOf = (store: Store, sha256: string): EditRecord[] => editsOf(store, { sha256 });

/** A stored file as a person knows it. */
export function fileNameOf(store: Store, sha256: string): string {
  const paths = readersOf(store, sha256).flatMap(({ effect }) => Object.entries(effect.resolved.files ?? {}));
  const [path = 'the source'] = paths.find(([, hash]) => hash === sha256) ?? [];
  return basename(path);
}

/** Exports of the source, and caption files at the paths of such exports, which a person may have touched up. */
function exportsOf({ views, log, timelines }: Store, sha256: string): string[] {
  const [hashes, captionPaths] = [[] as string[], new Set<string>()];
  for (const { type, subject, target, latest } of views.actions()) {
    if (type !== 'export' || subject === null) continue;
    const { effect } = log.get<ActionRecord>(latest);
    if (effect.displaced && captionPaths.has(target)) hashes.push(effect.displaced.sha256);
    const timeline = timelines.at(subject);
    const beside = tracksOf(timeline).flatMap(({ clips }) => clips.map(({ clip }) => clip));
    const plays = [...timeline.clips, ...beside].some(({ media }) => media.sha256 === sha256);
    if (!plays && !ownersOfText(timeline).includes(ownerFor(sha256))) continue;
    if (effect.sha256) hashes.push(effect.sha256);
    if (isCaptionFormat(effect.format)) captionPaths.add(target);
  }
  return hashes;
}

export function purgeScopeOf(store: Store, sha256: string): PurgeScope {
  const { files, owners, unerasable } = store.speech.survey(sha256);
  const hasWords = owners.length > 0;
  const fonts = hasWords ? editsOf(store, { type: 'captions' }).flatMap(({ effect }) => effect.reads) : [];
  const copies = new Set([sha256, ...files, ...exportsOf(store, sha256)]);
  return {
    hasWords,
    notes: [...allNotes(store).values()].filter(
      ({ first }) => first.params.text && first.effect.about?.includes(sha256),
    ).length,
    transcripts: files.filter((file) => file !== sha256 && store.sources.has(file)),
    kept: [...copies].filter((copy) => store.kept.has(copy)),
    captioned: store.views
      .sources()
      .filter((file) => file !== sha256 && (owners.includes(ownerFor(file)) || fonts.includes(file))),
    unerasable,
  };
}

/** Held while `verify` renders into a folder in staging, so that a purge waits for it. */
export const REPLAY_LOCK = 'verify replay';

/** Larger than any caption file. */
const LARGEST_TEXT = 64 << 20;

/** Removes what a killed process left in staging: copies of these files, any captions, and any cache. */
export async function removeStaged({ layout, locks }: Store, hashes: readonly string[]): Promise<void> {
  for (const entry of await readdir(layout.staging, { withFileTypes: true }).catch(() => [])) {
    const path = join(layout.staging, entry.name);
    if (entry.isDirectory()) await locks.holding(REPLAY_LOCK, () => rm(path, { force: true, recursive: true }));
    const holds = async () => {
      const found = await stat(path);
      if (!found.isFile()) return false;
      if (hashes.includes(await hashFile(path))) return true;
      return (
        found.size < LARGEST_TEXT && /^(WEBVTT|\[Script Info\]|1\r?\n[\d:,]+ -->)/.test(await readFile(path, 'latin1'))
      );
    };
    // Its owner may take it away at any moment.
    if (await holds().catch(() => false)) await rm(path, { force: true });
  }
}
