import type { Json } from '#core';

export interface Entry<Note = undefined> {
  path: string;
  sha256: string;
  bytes: number;
  /** What the maker returned. */
  note: Note;
  /** Whether this call made the file. */
  made: boolean;
}

/** What a file is a pure function of. It never holds a path, a record's id or a source's name. */
export interface Recipe {
  /** The cache's subfolder: `chunks`, `renders`, `sound`, ... */
  shelf: string;
  extension: string;
  /** Sources, and other entries of this call, are named here by their SHA-256: that is how `purge` finds the file. */
  inputs: unknown;
}

export interface Cache {
  /** The file, if it is there and whole. */
  find<Note = undefined>(recipe: Recipe): Promise<Entry<Note> | undefined>;
  /** The file, made first if need be. `make` writes to a scratch path, which is published only if it returns. */
  obtain<Note = undefined>(recipe: Recipe, make: (path: string) => Promise<Note>): Promise<Entry<Note>>;
  /** A small value, computed once. */
  remember<Value extends Json | object>(shelf: string, inputs: unknown, compute: () => Promise<Value>): Promise<Value>;
  /** A path for a temporary file, removed when the call ends. */
  scratch(extension: string): string;
  /** Keeps the file for an hour after the call, because its path is handed to a user. */
  lend(entry: Pick<Entry, 'path'>): void;
}
