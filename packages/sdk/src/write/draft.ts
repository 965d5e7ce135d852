import { customAlphabet } from 'nanoid';
import type { LogRecord, Unsealed, Without } from '#core';
import type { CallOptions } from '../options.js';

export const newId = customAlphabet('0123456789abcdefghijklmnopqrstuvwxyz', 12);

/** What a call knows of its record. The rest is the same for every write. */
export type Draft = Without<LogRecord, 'seq' | 'hash' | 'createdAt' | 'write'>;

export function sign(draft: Draft, write: string, { actor, run, key, why }: CallOptions): Unsealed {
  return { ...draft, createdAt: new Date().toISOString(), write, actor, run, key, why };
}

/** What a dry run gives: the record as it would be, but with no place in the log. */
export function unwritten<Kind extends LogRecord>(record: Unsealed): Kind & { dryRun: true } {
  return JSON.parse(JSON.stringify({ ...record, seq: 0, hash: '', dryRun: true }));
}
