import { LRUCache } from 'lru-cache';
import { type EditRecord, foldAll, startsAnew, type Timeline } from '#core';
import type { Log } from '../log/log.js';
import type { Database } from '../sqlite/database.js';
import { Snapshots } from './snapshots.js';
import type { Views } from './views.js';

const CLIPS_IN_MEMORY = 1_000_000;

/** What each edit shows, folded from the nearest timeline that is known. */
export class Timelines {
  readonly snapshots: Snapshots;
  readonly #log: Log;
  readonly #views: Views;
  readonly #recent = new LRUCache<string, Timeline>({
    max: 500,
    maxSize: CLIPS_IN_MEMORY,
    sizeCalculation: ({ clips }) => clips.length + 1,
  });

  #erasure: string | undefined;

  /** `database` holds the snapshots. */
  constructor(database: Database, log: Log, views: Views) {
    this.snapshots = new Snapshots(database, views);
    this.#log = log;
    this.#views = views;
  }

  at(id: string): Timeline {
    // Any process may have purged words that are still in memory here.
    const erasure = this.#views.lastErasure();
    if (erasure !== this.#erasure) this.forget();
    this.#erasure = erasure;

    const unfolded: EditRecord[] = [];
    let timeline: Timeline | null = null;
    for (let next: string | null = id; next !== null; ) {
      timeline = this.#recent.get(next) ?? this.snapshots.at(next) ?? null;
      if (timeline) break;
      const record: EditRecord = this.#log.get(next);
      unfolded.push(record);
      next = startsAnew(record) ? null : record.parent;
    }
    const shownAt = (inserted: string) => this.at(inserted);
    const records = unfolded
      .reverse()
      .map(({ id: by, effect: { resolved } }) => ({ by, ops: resolved.ops, original: resolved.original, shownAt }));
    return this.remember(id, foldAll(timeline, records));
  }

  remember(id: string, timeline: Timeline): Timeline {
    this.#recent.set(id, timeline);
    return timeline;
  }

  /** Takes a snapshot of an edit that is far from one. */
  snapshotIfDue(id: string): void {
    if (this.snapshots.isDue(id)) this.snapshots.add(id, this.at(id));
  }

  forget(): void {
    this.#recent.clear();
  }
}
