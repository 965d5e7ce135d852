import { statfsSync } from 'node:fs';
import { CutlogError } from '#core';
import { lastUsed, markUsed } from './entry.js';
import { collect } from './eviction.js';
import { remove } from './files.js';
import { purgedSince } from './scratch-folder.js';
import { estimatedBytes } from './size-estimate.js';

/** What nobody has asked for counts as last used this long ago, so it is evicted first, and displaces only what is older. */
const AGE_MS = 7 * 86_400_000;
/** Left on the disk for the log, imports and exports. */
const RESERVED_BYTES = 1 << 30;

const refusal = (why: string) =>
  new CutlogError('RENDER_FAILED', `Nothing more is rendered ahead: ${why}`, { hint: 'Render when it is needed' });

/** The part of the cache that one render may fill though nobody has asked for it. */
export class SpareRoom {
  readonly #staleBefore = Date.now() - AGE_MS;

  /** `witness` is a scratch folder that was made before the timeline was read, and so hears of any purge since. */
  constructor(
    private readonly root: string,
    private readonly maxBytes: number,
    private readonly witness: string,
  ) {}

  /** Makes room for a new entry, or throws. */
  admit(bytes: number): void {
    const { root, maxBytes } = this;
    this.#refuseAfterPurge();
    const fits = () => estimatedBytes(root) + bytes <= maxBytes;
    if (!fits() && bytes <= maxBytes) collect(root, maxBytes - bytes, this.#staleBefore);
    if (!fits()) throw refusal('the cache is full');
    const { bavail, bsize } = statfsSync(root);
    if (bavail * bsize < RESERVED_BYTES) throw refusal('the disk is nearly full');
  }

  markMade(folder: string): void {
    this.#refuseAfterPurge(() => remove(folder));
    markUsed(folder, this.#now);
  }

  markUsed(folder: string): void {
    if ((lastUsed(folder) ?? 0) < this.#now.getTime()) markUsed(folder, this.#now);
  }

  /** Later than `#staleBefore` even where file times are coarse, so that a render never evicts its own parts. */
  get #now(): Date {
    return new Date(Math.max(Date.now() - AGE_MS, Math.ceil(this.#staleBefore / 1000) * 1000) + 1);
  }

  /** The timeline may hold words that the purge has taken, and pictures of those name no source. */
  #refuseAfterPurge(cleanUp?: () => void): void {
    if (purgedSince(this.witness).length === 0) return;
    cleanUp?.();
    throw refusal('a source was purged');
  }
}
