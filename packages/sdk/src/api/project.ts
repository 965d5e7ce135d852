import type { Action, ActionRecord, Facts, LogRecord, PointerRecord, Time, TimelineClip } from '#core';
import type { ProgressOptions, WriteOptions } from '../options.js';
import type { Branch } from './branch.js';
import type { Analysis, Diff, Named, Render, Verdict, Written } from './results.js';

export interface LogQuery {
  /** Only the edits in force here. */
  ref?: string;
  type?: string;
  actor?: string;
  run?: string;
  /** Only records that read, wrote or replaced a file with this hash. */
  sha256?: string;
  since?: string | number | Date;
  afterSeq?: number;
  order?: 'asc' | 'desc' | 'oldest' | 'newest';
  limit?: number;
}

/**
 * An open project. A `ref` is a record id, a branch, a label or a prefix of an id, with an optional `~N`.
 * The options of a write may share an object with the call's own, or follow it.
 */
export interface Project {
  /** A handle. The branch itself begins with its first `import`, or with `fork`. */
  branch(name: string): Branch;
  branches(): Promise<Named[]>;
  labels(): Promise<Named[]>;
  /** @example await project.fork('vertical', { from: trimmed.id }); */
  fork(
    name: string,
    params?: { from?: string } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<PointerRecord>>;
  /** @example await project.label('rough-cut', 'main'); */
  label(name: string, ref: string, options?: WriteOptions): Promise<Written<PointerRecord>>;

  /** @example const edits = await project.log({ ref: 'main' }); */
  log(query?: LogQuery): Promise<LogRecord[]>;
  show(ref: string): Promise<LogRecord>;
  /** @example const { summary } = await project.diff('main', 'vertical'); */
  diff(a: string, b: string): Promise<Diff>;

  facts(ref: string): Promise<Facts>;
  timeline(ref: string): Promise<{ clips: TimelineClip[] }>;
  /**
   * Where a moment of an earlier timeline, by default the source's, plays now.
   * @example const { times } = await project.locate('main', '0:15');
   */
  locate(ref: string, time: Time, params?: { asOf?: string }): Promise<{ times: number[] }>;
  /** @example const { path, stats } = await project.render('main', { onProgress: console.log }); */
  render(ref: string, params?: ProgressOptions): Promise<Render>;
  /** @example const { path } = await project.frame('main', '0:02'); */
  frame(ref: string, time?: Time, options?: { signal?: AbortSignal }): Promise<{ path: string }>;
  /** @example const { path } = await project.sheet('main', { start: '1:00', end: '2:00', count: 20 }); */
  sheet(
    ref: string,
    params?: { start?: Time; end?: Time; count?: number; columns?: number; signal?: AbortSignal },
  ): Promise<{ path: string }>;
  /** @example const { path } = await project.waveform('main', { end: 30 }); */
  waveform(ref: string, params?: { start?: Time; end?: Time; signal?: AbortSignal }): Promise<{ path: string }>;
  /** @example const { scenes, silences, loudness } = await project.analyze('main'); */
  analyze(ref: string, options?: { signal?: AbortSignal }): Promise<Analysis>;
  /** @example const { path } = await project.compare('main', 'vertical'); */
  compare(a: string, b: string, options?: { signal?: AbortSignal }): Promise<{ path: string }>;

  /** @example const exported = await project.export('vertical', 'short.mp4', { overwrite: true }); */
  export(
    ref: string,
    path: string,
    params?: { overwrite?: boolean } & ProgressOptions & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<ActionRecord>>;
  /** @example await project.compensate(exported.id); */
  compensate(id: string, options?: WriteOptions): Promise<Written<ActionRecord>>;
  actions(): Promise<Action[]>;

  verify(params?: { repair?: boolean; lastHash?: string }): Promise<Verdict>;
  gc(params?: { maxBytes?: number }): Promise<{ freedBytes: number }>;
  /** Waits for the calls that are under way. */
  close(): Promise<void>;
}
