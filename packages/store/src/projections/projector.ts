import {
  type ActionRecord,
  addSpending,
  attemptKey,
  type EditRecord,
  evolve,
  hashesIn,
  isAboutNote,
  type LogRecord,
  movesBranch,
  SNAPSHOT_VERSION,
  spendingOf,
  stateOf,
} from '#core';
import type { Database } from '../sqlite/database.js';
import { Views } from './views.js';

/** Raise the first number when a table changes: projections of another version are rebuilt on opening. */
const VERSION = `4.${SNAPSHOT_VERSION}`;

/** Each is a function of the log alone, so `verify` can build it again and compare. */
export const TABLES = {
  entries: 'seq INTEGER PRIMARY KEY, id, write, type, actor, run, createdAt',
  edits: 'id TEXT PRIMARY KEY, parent, root, depth',
  copies: 'replaces, id, PRIMARY KEY (replaces, id)',
  states: 'last TEXT PRIMARY KEY, branch, head, previous, undo, redo',
  names: 'name TEXT PRIMARY KEY, kind, head, last',
  keys: 'actor, branch, root, key, write, PRIMARY KEY (actor, branch, root, key)',
  hashes: 'sha256, seq, kind, PRIMARY KEY (sha256, seq)',
  actions: 'id TEXT PRIMARY KEY, seq, type, tier, status, target, sha256, subject, intent, saga, first, latest',
  topics: 'topic TEXT PRIMARY KEY, id',
  spending: 'run TEXT PRIMARY KEY, writes, tokens, cost',
  attempts: 'run, attempt, count, PRIMARY KEY (run, attempt)',
  projected: 'version TEXT PRIMARY KEY, seq',
};

const INDEXES = `
  CREATE INDEX entries_by_write ON entries (write);
  CREATE INDEX entries_by_type ON entries (type);
  CREATE INDEX states_by_previous ON states (previous, branch);
  CREATE INDEX actions_by_target ON actions (target);
  CREATE INDEX actions_by_subject ON actions (subject);
  CREATE INDEX actions_by_saga ON actions (saga);
  CREATE INDEX actions_by_status ON actions (status);
`;

/** Keeps the projections in step with the log. */
export class Projector {
  readonly #database: Database;
  readonly #views: Views;

  constructor(database: Database) {
    this.#database = database;
    this.#views = new Views(database);
  }

  /** The last record that has been projected, or undefined if the tables must be made anew. */
  get seq(): number | undefined {
    const present = this.#database.all<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'table'");
    if (![...Object.keys(TABLES), 'timelines'].every((table) => present.some(({ name }) => name === table)))
      return undefined;
    // A second row shows that a process of another release has written to the tables too.
    const [only, ...others] = this.#database.all<{ version: string; seq: number }>('SELECT * FROM projected');
    return only?.version === VERSION && others.length === 0 ? only.seq : undefined;
  }

  reset(): void {
    for (const [name, columns] of Object.entries(TABLES)) {
      this.#database.script(`DROP TABLE IF EXISTS ${name}; CREATE TABLE ${name} (${columns}) WITHOUT ROWID`);
    }
    this.#database.script('DROP TABLE IF EXISTS timelines; CREATE TABLE timelines (id TEXT PRIMARY KEY, timeline)');
    this.#database.script(INDEXES);
    this.#put('projected', VERSION, 0);
  }

  project(record: LogRecord): void {
    const { seq, id, write, kind, type, actor, run, createdAt } = record;
    this.#put('entries', seq, id, write, type, actor ?? null, run ?? null, createdAt);
    for (const sha256 of hashesIn(record)) this.#put('hashes', sha256, seq, kind);
    if (record.kind === 'edit') this.#edit(record);
    if (record.kind === 'action') this.#action(record);
    if (record.kind === 'pointer' && type === 'label')
      this.#put('names', record.params.name, 'label', record.effect.to, id);
    if (record.kind === 'note' && record.effect.topic) this.#put('topics', record.effect.topic, id);
    if (run !== undefined) this.#tally(record, run);
    if (movesBranch(record)) {
      const state = evolve(this.#views.branch(record.branch), record, (undone) => this.#views.stateBefore(undone));
      this.#put('states', id, state.branch, state.head, state.previous, state.undo, state.redo);
      this.#put('names', state.branch, 'branch', state.head, id);
    }
    this.#key(record);
    this.#put('projected', VERSION, seq);
  }

  #edit(record: EditRecord): void {
    const { id, parent, root, depth } = this.#views.nodeFor(record);
    this.#put('edits', id, parent, root, depth);
    if (record.replaces !== undefined) this.#put('copies', record.replaces, id);
  }

  #action({ id, seq, type, parent, request, effect }: ActionRecord): void {
    const { action, tier, status, target, sha256, saga } = effect;
    this.#database.run(
      `INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET status = excluded.status, saga = excluded.saga, latest = excluded.latest`,
      ...[action, seq, type, tier, status, target, sha256, parent, request ?? null, saga ?? null, id, id],
    );
  }

  /** Runs before the branch moves, to see the state that the request was made from. */
  #tally(record: LogRecord, run: string): void {
    const count = (attempt: string) => this.#put('attempts', run, attempt, this.#views.attempts(run, attempt) + 1);
    const { request = '', branch } = record;
    if (record.kind === 'note' && record.type === 'refusal') count(request);
    const spending = spendingOf(record);
    if (!spending) return;
    const { writes, tokens, cost } = addSpending(this.#views.spending(run), spending);
    this.#put('spending', run, writes, tokens, cost);
    const isOnBranch = record.kind !== 'action' && branch !== null;
    count(attemptKey(request, isOnBranch ? (this.#views.branch(branch)?.head ?? null) : record.parent));
  }

  #key(record: LogRecord): void {
    if (record.key === undefined || record.id !== record.write) return;
    if (isAboutNote(record)) {
      // Such a key has no import for its scope, and only `note` is called on a branch.
      this.#put('keys', record.actor ?? '', record.type === 'note' ? record.branch : '', '', record.key, record.id);
    }
    if (record.kind === 'action' || record.kind === 'note') return;
    // A move may cross from one import to another, and a retry may come from either side.
    const edits = record.kind === 'pointer' ? [record.effect.to, record.effect.from] : [stateOf(record)];
    for (const edit of edits.filter((id) => id !== null)) {
      const scope = [record.actor ?? '', record.branch ?? '', this.#views.edit(edit).root];
      this.#database.run('INSERT OR IGNORE INTO keys VALUES (?, ?, ?, ?, ?)', ...scope, record.key, record.id);
    }
  }

  #put(table: keyof typeof TABLES, ...values: unknown[]): void {
    this.#database.run(`INSERT OR REPLACE INTO ${table} VALUES (${values.map(() => '?').join()})`, ...values);
  }
}
