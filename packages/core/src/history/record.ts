import { z } from 'zod';
import type { Change } from '../diff/change.js';
import type { ErrorCode } from '../errors.js';
import type { Json, JsonObject } from '../json.js';
import type { Facts } from '../timeline/facts.js';
import type { Op } from '../timeline/ops.js';

export const why = z.object({
  reason: z.string().optional(),
  toolCallId: z.string().optional(),
  planStep: z.string().optional(),
  prompt: z.string().optional(),
  traceId: z.string().optional(),
  spanId: z.string().optional(),
  confidence: z.number().min(0).max(1).optional(),
  tokens: z.number().min(0).optional(),
});

/** Who made a write, and why. */
export type Why = z.output<typeof why>;

export interface EditEffect extends Change {
  resolved: {
    ops: Op[];
    /** For a rebased copy, the first record of its chain. */
    original?: string;
    /** The hash of each file that the params name. */
    files?: Record<string, string>;
    /** The edit that each ref in the params stood for. */
    refs?: Record<string, string>;
    /** What it found by measuring, such as the `ranges` of silence. */
    measured?: JsonObject;
  };
  /** The hashes of the files that it read. */
  reads: string[];
  warnings: string[];
}

export interface PointerEffect extends Change {
  from: string | null;
  to: string;
  /** The write that an undo or a redo takes back. */
  undoes?: string;
  /** The edits that are no longer in force. */
  abandoned: string[];
  /** The actions made from abandoned edits, which the move did not undo. */
  standing: string[];
  /** The actions from abandoned edits that have not run and still can, if there are any. `deny` stops one. */
  waiting?: { id: string; status: 'pending' | 'approved' }[];
  /** For a merge: the last record of the other side that it took in. */
  merged?: string;
  /** For a move that rebases: the new id of each edit that was rebased. */
  copies?: Record<string, string>;
  warnings?: string[];
}

export type Tier = 'read-only' | 'reversible' | 'compensable' | 'irreversible';
export type Status = 'pending' | 'approved' | 'denied' | 'started' | 'done' | 'failed' | 'unknown' | 'compensated';

/** An action and how far it has come. */
export interface Action {
  id: string;
  type: string;
  tier: Tier;
  status: Status;
  target: string;
  /** The content that it sends or writes. */
  sha256: string | null;
  /** For a purge: what goes, in words for a person. */
  removes?: string;
}

export interface ActionEffect extends Omit<Action, 'id' | 'type'> {
  summary: string;
  /** The id of the action of which this record is one step. */
  action: string;
  bytes?: number;
  format?: string;
  /** The length, frame size and frame rate of the render. */
  facts?: Facts;
  /** The integrated loudness of its sound, if it has any. Null for silence, and for less than 0.4 s. */
  lufs?: number | null;
  /** For a signed file: the SHA-256 of the render in it, and a digest of who signed and what the manifest tells. */
  signed?: { render: string; manifest: string };
  /** The file that was replaced, which the project keeps. */
  displaced: { sha256: string; bytes: number; mode: number } | null;
  /** The versions of the tools that made the content. */
  tools: Record<string, string>;
  /** What rendering the content cost. */
  stats?: {
    framesEncoded: number;
    framesCopied: number;
    framesReused: number;
    /** Why frames are not copied. Not every record has it. */
    reasons?: { reason: string; frames: number; hint: string }[];
  };
  warnings?: string[];
  error?: { code: string; message: string };
  /** What it counts against a run's budget. */
  cost?: number;
  /** Why it waits for a person. */
  reason?: string;
  /** The person who approved, denied or settled it. */
  by?: string;
  /** What the other side answered, or a user's action returned. */
  result?: Json;
  /** For a purge: the transcript and caption files that go with its source. */
  transcripts?: string[];
  /** The saga and the step of it that made the action, as `ID:INDEX`. */
  saga?: string;
}

/** What a person's note is about. */
export interface NotePin {
  /** The edit on whose timeline the ticks count. A moment has no `end`, and a still has neither. */
  edit: string;
  at?: number;
  end?: number;
  /** The note is listed wherever one of these is shared: the first import, and the hash of its footage. */
  piece: string[];
}

/** An answer to a note holds where all that it added is in force, and nothing that it removed. */
export interface NoteAnswer {
  added: string[];
  removed: string[];
}

export interface NoteEffect {
  summary: string;
  /** Of the notes on one topic, the latest holds: `policy`, `halt`, `erasure`, or one saga. */
  topic?: string;
  /** For a saga: the id of its first note, and how far it has come. */
  saga?: string;
  status?: 'started' | 'done' | 'compensating' | 'compensated' | 'escalated';
  /** For a person's note. */
  pin?: NotePin;
  /** For a record that follows one up: the id of that note, and the answer that it gives or accepts. */
  note?: string;
  answer?: NoteAnswer;
  /** For both: the hashes of the files that play in the marked material. A purge of one takes the text. */
  about?: string[];
  /** Why a write was refused, or a saga failed. */
  error?: { code: ErrorCode; message: string; details?: JsonObject };
}

interface RecordOf<Kind, Effect> {
  id: string;
  seq: number;
  createdAt: string;
  /** Of the stored bytes, chained to the record before. */
  hash: string;
  /** The id of the last record of the same call, which alone moves the branch. */
  write: string;
  kind: Kind;
  type: string;
  version: number;
  branch: string | null;
  /** The edit that the branch pointed at before, or that an action acted on. */
  parent: string | null;
  /** What was asked. */
  params: JsonObject;
  /** What happened. */
  effect: Effect;
  /** The edit of which this is a rebased copy. */
  replaces?: string;
  /** A digest of the whole call, by which a repeat of it is known. */
  request?: string;
  actor?: string;
  run?: string;
  key?: string;
  why?: Why;
  /** The stored format in which it was written. Format 1 does not say. */
  format?: number;
}

export type EditRecord = RecordOf<'edit', EditEffect>;
export type PointerRecord = RecordOf<'pointer', PointerEffect>;
export type ActionRecord = RecordOf<'action', ActionEffect>;
export type NoteRecord = RecordOf<'note', NoteEffect>;
export type LogRecord = EditRecord | PointerRecord | ActionRecord | NoteRecord;

/** `Omit` that keeps the kinds of record apart. */
export type Without<Each, Fields extends keyof LogRecord> = Each extends LogRecord ? Omit<Each, Fields> : never;

/** A record that has no place in the log yet. */
export type DraftRecord = Without<LogRecord, 'seq' | 'hash'>;

/** The edit that a record's id stands for: itself, the state that it left its branch in, or what it acted on. */
export function stateOf(record: DraftRecord): string | null {
  if (record.kind === 'edit') return record.id;
  return record.kind === 'pointer' ? record.effect.to : record.parent;
}

/** Whether an edit begins its timeline afresh, as an import does. */
export function startsAnew({ effect }: Pick<EditRecord, 'effect'>): boolean {
  return effect.resolved.ops.some(({ op }) => op === 'start');
}

/** The hashes of the files that a record names. */
export function hashesIn(record: LogRecord): string[] {
  if (record.kind === 'edit') return record.effect.reads;
  if (record.kind !== 'action') return [];
  const { sha256, displaced, transcripts } = record.effect;
  return [sha256, displaced?.sha256, transcripts].flatMap((hashes) => hashes ?? []);
}
