import type { LogRecord, Unsealed } from '#core';
import type { Database } from './database.js';
import { corrupt } from './errors.js';
import { hashText } from './files.js';

export interface Row {
  seq: number;
  id: string;
  body: string;
  hash: string;
  /** The hash of the record before. */
  previous: string | null;
}

const ROWS = `SELECT seq, id, body, hash, (SELECT hash FROM records WHERE seq = this.seq - 1) AS previous
  FROM records AS this`;
const PAGE = 1000;

const chain = (previous: string | null, body: string) => hashText((previous ?? '') + body);

/** The record that a row holds, or undefined if the row has been changed since it was written. */
export function unseal({ seq, id, body, hash, previous }: Row): LogRecord | undefined {
  if (chain(previous, body) !== hash) return undefined;
  const record = Object.assign(JSON.parse(body), { hash }) as LogRecord;
  return record.id === id && record.seq === seq ? record : undefined;
}

/** Every read checks the hash, so that a changed record is never acted on. */
function trusted(row: Row): LogRecord {
  const record = unseal(row);
  if (record) return record;
  throw corrupt(`Record ${row.id} (seq ${row.seq}) does not match its hash: the log has been changed`);
}

/** The records, in order and chained by hash. Everything else in a project can be rebuilt from them. */
export class Log {
  /** Records on trial, which can be read by their ids in this process but are not in the log. */
  readonly supposed = new Map<string, LogRecord>();
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get end(): { seq: number; hash: string | null } {
    return this.#database.get('SELECT seq, hash FROM records ORDER BY seq DESC LIMIT 1') ?? { seq: 0, hash: null };
  }

  /** Must be called inside a write transaction. */
  append({ id, ...fields }: Unsealed): LogRecord {
    const { seq, hash: previous } = this.end;
    const body = JSON.stringify({ id, seq: seq + 1, ...fields });
    const hash = chain(previous, body);
    this.#database.run('INSERT INTO records VALUES (?, ?, ?, ?)', seq + 1, id, body, hash);
    return Object.assign(JSON.parse(body), { hash });
  }

  find(id: string): LogRecord | undefined {
    const row = this.#database.get<Row>(`${ROWS} WHERE id = ?`, id);
    return row ? trusted(row) : this.supposed.get(id);
  }

  /** A record that the log or a projection names. */
  get<Found extends LogRecord = LogRecord>(id: string): Found {
    const record = this.find(id);
    if (!record) throw corrupt(`Record ${id} is missing from the log`);
    return record as Found;
  }

  idsStartingWith(prefix: string, limit: number): string[] {
    const sql = "SELECT id FROM records WHERE id >= ? AND id < ? || '~' LIMIT ?";
    return this.#database.all<{ id: string }>(sql, prefix, prefix, limit).map(({ id }) => id);
  }

  /** Read a page at a time, so that the connection is free for other statements in between. */
  *rowsAfter(seq: number): Generator<Row> {
    for (let after = seq, more = true; more; ) {
      const page = this.#database.all<Row>(`${ROWS} WHERE seq > ? ORDER BY seq LIMIT ${PAGE}`, after);
      yield* page;
      after = page.at(-1)?.seq ?? after;
      more = page.length === PAGE;
    }
  }

  *after(seq: number): Generator<LogRecord> {
    for (const row of this.rowsAfter(seq)) yield trusted(row);
  }
}
