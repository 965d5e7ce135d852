import type { Change, EditRecord, Facts, LogRecord, NoteStatus } from '#core';
import type { PictureAnalysis, RenderStats, SoundAnalysis } from '#render';

/** Marks a result that wrote nothing new: a retry or a dry run. */
export interface WriteFlags {
  /** The same request had been written before, and this is its record. */
  replayed?: boolean;
  /** On a retry, whether what the record did is still in force. */
  current?: boolean;
  /** Nothing was written, and the ids name nothing. */
  dryRun?: boolean;
}

export type Written<Kind extends LogRecord> = Kind & WriteFlags;

export interface Applied extends WriteFlags {
  records: EditRecord[];
  /** The id of the last record. */
  head: string;
  /** Of the batch as a whole. */
  effect: Change & { warnings: string[] };
  replayed: boolean;
}

export interface Diff extends Change {
  /** The last edit that both have. */
  base: string | null;
  onlyA: EditRecord[];
  onlyB: EditRecord[];
}

/** A branch or a label. */
export interface Named {
  name: string;
  /** The edit that it points at. */
  head: string;
  /** The write that last moved it, for `expectLast`. */
  last: string;
}

export interface Render {
  /** In the cache, for at least an hour. Export what is to be kept. */
  path: string;
  sha256: string;
  bytes: number;
  facts: Facts;
  stats: RenderStats;
  /** What the render gave up or found damaged, if anything. */
  warnings?: string[];
}

/** What the finished piece shows and sounds like. Spans are in seconds on its timeline. */
export interface Analysis extends PictureAnalysis, SoundAnalysis {}

export interface VerifyResult {
  ok: boolean;
  problems: { kind: string; subject: string; message: string }[];
  records: number;
  /** The end of the chain. Keep it elsewhere to prove later that nothing before it was rewritten. */
  lastHash: string | null;
}

export interface Blame {
  /** The material itself first, then whatever is drawn over it or mixed with it. */
  layers: { source: string; name: string; sourceTime: number; records: EditRecord[] }[];
}

export interface ProjectStatus {
  head: string;
  facts: Facts;
  /** How many notes have each status on the ref. */
  notes: Record<NoteStatus, number>;
  /** The ids of the actions that wait for approval. */
  pending: string[];
  /** Who halted the project and why, while it is halted. */
  halt: string | null;
}
