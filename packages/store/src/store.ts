import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { CutlogError, type DraftRecord, type EditRecord, type LogRecord, movesBranch, ownerFor, stateOf } from '#core';
import { auditLog } from './audit.js';
import { Blobs } from './blobs/blobs.js';
import { Evictions } from './blobs/evictions.js';
import { corrupt } from './errors.js';
import { makeFolder } from './files.js';
import { type Layout, layoutOf } from './layout.js';
import { withLogCopy } from './log/copy.js';
import { Log } from './log/log.js';
import type { Problem } from './problem.js';
import { Projector } from './projections/projector.js';
import { beginsBand } from './projections/snapshots.js';
import { Speech } from './projections/speech.js';
import { Timelines } from './projections/timelines.js';
import { Views } from './projections/views.js';
import { cannotWrite } from './sqlite/connection.js';
import { type Database, openLog, raiseFormat, vacuum } from './sqlite/database.js';
import { Locks } from './sqlite/locks.js';

export function projectExists(root: string): boolean {
  return existsSync(layoutOf(root).log);
}

const evictionsIn = (layout: Layout) => new Evictions(join(layout.checks, 'evict'));

/** A project's sources. They need no database, so a process that only reads them takes no lock. */
export const sourcesIn = (layout: Layout) =>
  new Blobs(layout.sources, layout, (sha256) => evictionsIn(layout).add(sha256));

/** Everything that a project keeps. */
export class Store {
  readonly layout: Layout;
  readonly log: Log;
  readonly views: Views;
  readonly timelines: Timelines;
  readonly speech: Speech;
  /** The files that edits read. */
  readonly sources: Blobs;
  /** The files that exports replaced. */
  readonly kept: Blobs;
  readonly evictions: Evictions;
  readonly locks: Locks;
  readonly #database: Database;
  readonly #projector: Projector;

  private constructor(layout: Layout, database: Database) {
    this.layout = layout;
    this.#database = database;
    this.#projector = new Projector(database);
    this.log = new Log(database);
    this.views = new Views(database);
    this.timelines = new Timelines(database, this.log, this.views);
    this.speech = new Speech(this.log, this.timelines);
    this.sources = sourcesIn(layout);
    this.kept = new Blobs(layout.kept, layout);
    this.evictions = evictionsIn(layout);
    this.locks = new Locks(layout.locks);
  }

  static async open(root: string): Promise<Store> {
    await makeFolder(root);
    const layout = layoutOf(await realpath(root));
    // Looked at in this order, a project that another process is making right now has its log before any source.
    if (existsSync(layout.sources) && !projectExists(root)) {
      const orphans = await new Blobs(layout.sources, layout).hashes();
      if (orphans.length > 0) throw corrupt(`${layout.log} is missing, though the project holds sources`);
    }
    try {
      return await Store.#over(layout);
    } catch (error) {
      if (!cannotWrite(error) || !projectExists(root)) throw error;
      const store = await withLogCopy(layout.log, (copy) => Store.#over(layout, copy)).catch((other) => {
        throw other instanceof CutlogError ? other : error;
      });
      // A record written to the copy would be lost.
      store.#database.pragma('query_only = ON');
      return store;
    }
  }

  static async #over(layout: Layout, copy?: string | Buffer): Promise<Store> {
    const store = new Store(layout, await openLog(layout.log, copy));
    try {
      if (store.#database.reading(() => store.#isBehind())) store.writing(() => store.#catchUp());
      return store;
    } catch (error) {
      store.close();
      throw error;
    }
  }

  /** Runs with every other writer shut out. What it appends is on disk when it returns, all or nothing. */
  writing<Result>(work: () => Result): Result {
    return this.#database.writing(work);
  }

  /** Runs on one moment of the log. */
  reading<Result>(work: () => Result): Result {
    return this.#database.reading(work);
  }

  append(drafts: readonly DraftRecord[]): LogRecord[] {
    return this.writing(() => {
      // Until now, a process of the first release could write beside this one.
      if (raiseFormat(this.#database) === 'raised') this.#catchUp();
      const records = this.speech.split(drafts).map((split) => {
        const record = this.log.append(split);
        this.#projector.project(record);
        return record;
      });
      const head = records.filter(movesBranch).map(stateOf).at(-1);
      if (head) this.timelines.snapshotIfDue(head);
      return records;
    });
  }

  /** Takes what was said in a file out of the log, and out of all that is built from it. `note` records that. */
  erase(sha256: string, note: DraftRecord): void {
    this.writing(() => {
      this.append([note]);
      this.log.texts.remove(ownerFor(sha256));
      this.rebuild();
    });
    vacuum(this.#database);
  }

  /** Runs the work as if the edits were in the log, on no branch, so that it can look at them by their ids. */
  async withProvisional<Result>(edits: readonly EditRecord[], work: () => Promise<Result>): Promise<Result> {
    for (const edit of edits) {
      this.log.provisional.set(edit.id, edit);
      this.views.provisional.set(edit.id, this.views.nodeFor(edit));
    }
    try {
      return await work();
    } finally {
      for (const { id } of edits) for (const part of [this.log, this.views]) part.provisional.delete(id);
    }
  }

  audit(): Problem[] {
    return auditLog(this.#database, this.log);
  }

  /** Throws every projection away and builds it again from the log. */
  rebuild(): void {
    this.writing(() => {
      this.#projector.reset();
      this.timelines.forget();
      this.#catchUp();
    });
  }

  close(): void {
    this.#database.close();
  }

  #isBehind(): boolean {
    return (this.#projector.seq ?? -1) < this.log.end.seq;
  }

  #catchUp(): void {
    if (this.#projector.seq === undefined) this.#projector.reset();
    for (const record of this.log.after(this.#projector.seq ?? 0)) {
      this.#projector.project(record);
      if (record.kind === 'edit' && beginsBand(this.views.edit(record.id).depth))
        this.timelines.snapshotIfDue(record.id);
    }
    for (const { kind, head } of this.views.names()) if (kind === 'branch') this.timelines.snapshotIfDue(head);
  }
}
