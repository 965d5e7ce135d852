import type {
  Action,
  ActionRecord,
  EditRecord,
  Facts,
  ListedClip,
  Located,
  LogRecord,
  Note,
  NoteRecord,
  NoteStatus,
  PointerRecord,
  Policy,
  SpokenWord,
  Time,
  TimelineMarker,
  TimelineTrack,
} from '#core';
import type { ActionInput, CatalogueEntry, Drifted, Preflight, SagaOutcome } from './actions.js';
import type { EditInput, EditMethods, EditParams } from './edits.js';
import type { ProgressOptions, WriteOptions } from './options.js';
import type { Analysis, Applied, Blame, Diff, Named, ProjectStatus, Render, VerifyResult, Written } from './results.js';

/** For `bisect`: true if the record is good. A record serves as a ref. */
export type Passes = (record: EditRecord, project: Project) => boolean | Promise<boolean>;

/** An action that needs approval gives a pending record, unless it is told to `wait` for the decision. */
type ActionOptions = { wait?: boolean } & WriteOptions;

export interface LogQuery {
  /** Only the edits in force here. */
  ref?: string;
  type?: string;
  actor?: string;
  run?: string;
  /** Only records that read, wrote or replaced a file with this hash. */
  sha256?: string;
  since?: string | number | Date;
  until?: string | number | Date;
  afterSeq?: number;
  order?: 'asc' | 'desc' | 'oldest' | 'newest';
  limit?: number;
}

/**
 * An open project. A `ref` is a record id, a branch, a label or a prefix of an id, with an optional `~N`.
 * `main@-2h` and `main@2026-01-31T17:00` are the branch as it stood then.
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
  label(name: string, ref: string, options?: WriteOptions & { move?: boolean }): Promise<Written<PointerRecord>>;

  /** @example const edits = await project.log({ ref: 'main' }); */
  log(query?: LogQuery): Promise<LogRecord[]>;
  show(ref: string): Promise<LogRecord>;
  /** @example const { summary } = await project.diff('main', 'vertical'); */
  diff(a: string, b: string): Promise<Diff>;
  /** @example await other.apply(await project.recipe('main')); */
  recipe(ref: string, params?: { since?: string }): Promise<EditInput[]>;
  /** @example const { layers } = await project.blame('main', '0:03'); */
  blame(ref: string, time?: Time): Promise<Blame>;
  /**
   * The first edit for which the check fails, or null if the ref passes it.
   * @example await project.bisect('main', async ({ id }) => (await project.analyze(id)).black.length === 0);
   */
  bisect(ref: string, check: Passes | Check, options?: { signal?: AbortSignal }): Promise<EditRecord | null>;

  facts(ref: string): Promise<Facts>;
  timeline(ref: string): Promise<{ clips: ListedClip[]; tracks: TimelineTrack[]; markers?: TimelineMarker[] }>;
  /**
   * Where a moment of an earlier timeline, by default the source's, plays now.
   * @example const { times } = await project.locate('main', '0:15');
   */
  locate(ref: string, time: Time, params?: { asOf?: string }): Promise<Located>;
  /** @example const [match] = await project.words('main', { search: 'the log is the truth' }); */
  words(ref: string, params?: { search?: string; sentences?: boolean }): Promise<SpokenWord[]>;
  /** @example const { path, stats } = await project.render('main', { onProgress: console.log }); */
  render(ref: string, params?: { start?: Time; end?: Time; preview?: boolean } & ProgressOptions): Promise<Render>;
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
    params?: {
      overwrite?: boolean;
      at?: Time;
      captions?: boolean;
      /** Adds a C2PA manifest. Each is the path of a PEM file, or its text. */
      sign?: { certificate: string; key: string; reasons?: boolean };
      reasons?: boolean;
    } & ProgressOptions &
      ActionOptions,
    options?: WriteOptions,
  ): Promise<Written<ActionRecord>>;
  /**
   * Gives a pending record. Once a person has approved it, the same call sends the render, once.
   * @example await project.upload('main', presignedUrl, { wait: true });
   */
  upload(
    ref: string,
    url: string,
    params?: {
      method?: 'PUT' | 'POST';
      headers?: Record<string, string>;
      supersedes?: string;
      at?: Time;
      captions?: boolean;
    } & ProgressOptions &
      ActionOptions,
    options?: WriteOptions,
  ): Promise<Written<ActionRecord>>;
  /** Removes a source and all that was cached from it, once a person has approved. */
  purge(sha256: string, options?: ActionOptions): Promise<Written<ActionRecord>>;
  /** @example await project.act('acme.announce', { channel: 'releases', text: 'It is out' }); */
  act(type: string, params?: Record<string, unknown>, options?: ActionOptions): Promise<Written<ActionRecord>>;
  /**
   * Runs actions in order. If one fails, it compensates those before, newest first, and throws that step's error.
   * @example await project.saga([{ type: 'export', path: 'master.mov' }, { type: 'upload', url }], { wait: true });
   */
  saga(steps: readonly ActionInput[], options?: ActionOptions): Promise<SagaOutcome>;
  /** @example await project.compensate(exported.id); */
  compensate(id: string, options?: WriteOptions): Promise<Written<ActionRecord>>;
  actions(): Promise<Action[]>;
  /** What differs outside from what the log says, what is unknown, and what could not be put back. */
  drift(): Promise<Drifted[]>;
  catalogue(): Promise<CatalogueEntry[]>;

  /** Where a ref stands, and what waits for the agent or for a person. */
  status(ref: string): Promise<ProjectStatus>;
  /**
   * What people have remarked, with times on this ref.
   * @example const [{ id, text, start }] = await project.notes('main', { status: 'open' });
   */
  notes(ref: string, params?: { status?: NoteStatus }): Promise<Note[]>;
  /** @example await project.resolveNote(id, { edit: cut.id, why: 'Cut the cough' }); */
  resolveNote(
    id: string,
    params?: { edit?: string } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<NoteRecord>>;
  /** A person agrees with the answer, or wants none. */
  acceptNote(
    id: string,
    params?: { ref?: string } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<NoteRecord>>;
  /** @example await project.reopenNote(id, { text: 'Half of it is still there' }); */
  reopenNote(
    id: string,
    params?: { text?: string } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<NoteRecord>>;

  /** @example await project.approve(pending.id, { by: 'producer' }); */
  approve(id: string, params?: { by?: string } & WriteOptions, options?: WriteOptions): Promise<Written<ActionRecord>>;
  deny(
    id: string,
    params?: { by?: string; reason?: string } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<ActionRecord>>;
  /** Records what a person found out about an action that is `unknown`. */
  settle(
    id: string,
    status: 'done' | 'failed',
    params?: { by?: string } & WriteOptions,
  ): Promise<Written<ActionRecord>>;
  /** @example await project.setPolicy({ rules: [{ type: 'purge', decision: 'block' }], budget: { writes: 200 } }); */
  setPolicy(policy: Policy, options?: WriteOptions): Promise<Written<NoteRecord>>;
  policy(): Promise<Policy>;
  /** Stops writes, renders and actions in every process within a second, until `resume`. */
  halt(params?: { reason?: string } & WriteOptions, options?: WriteOptions): Promise<Written<NoteRecord>>;
  resume(options?: WriteOptions): Promise<Written<NoteRecord>>;

  verify(params?: { replay?: boolean; repair?: boolean; lastHash?: string }): Promise<VerifyResult>;
  gc(params?: { maxBytes?: number }): Promise<{ freedBytes: number }>;
  /** Waits for the calls that are under way. */
  close(): Promise<void>;
}

/** Each counts the seconds of the finished piece that are so. */
export type CheckName = 'black' | 'frozen' | 'silence' | 'clipping';

/** A measure of how bad a state is. Higher is worse. */
export type Check = CheckName | { name: string; severity(ref: string, project: Project): number | Promise<number> };

/** A handle on one line of edits. Each type of edit is a method. */
export interface Branch extends EditMethods {
  readonly name: string;
  /** @example await main.import('talk.mp4'); */
  import(
    source: string | EditParams<'import'>,
    params?: { audioTrack?: number | 'mix' } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<EditRecord>>;
  /**
   * Commits all or none, as one step for `undo`. With `checks` it lands only if none of them gets worse.
   * @example await main.apply([{ type: 'trim', end: 20 }, { type: 'grade', contrast: 1.1 }]);
   */
  apply(
    edits: readonly EditInput[],
    params?: { checks?: readonly Check[]; encoding?: string; replace?: boolean } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Applied>;
  /**
   * Pins a remark to the material at a time, or in a range. The record's id is the note's. A still needs no time.
   * @example await main.note({ at: '0:12', end: '0:14', text: 'Lose the cough' });
   */
  note(
    params: { at?: Time; end?: Time; text: string; asOf?: string } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<NoteRecord>>;
  /** As the project's, but by default the answer is this branch's last write. */
  resolveNote: Project['resolveNote'];
  /** The edit that the branch points at. */
  head(): Promise<EditRecord>;
  /** @example await main.revertTo(trimmed.id); */
  revertTo(
    ref: string,
    params?: { compensate?: boolean } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<PointerRecord>>;
  /** Takes back the last write, be it an edit, a batch or a revert. Another actor's needs `expectLast`. */
  undo(options?: WriteOptions): Promise<Written<PointerRecord>>;
  redo(options?: WriteOptions): Promise<Written<PointerRecord>>;
  /**
   * Takes out one edit or several. Later edits are rebased on the same material, or it is `CONFLICT` and nothing is written.
   * @example await main.drop(badCut.id);
   */
  drop(ref: string | readonly string[], options?: WriteOptions): Promise<Written<PointerRecord>>;
  /** @example await main.move(graded.id, { before: title.id }); */
  move(
    ref: string,
    params?: { before?: string } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<PointerRecord>>;
  /**
   * Puts another file of the same footage in a source's place. Every edit keeps its moment and its place in the frame.
   * @example await main.relink({ source: 'full.mov', from: 'proxy.mp4' });
   */
  relink(
    source: string | { source: string; from?: string; fps?: number | string },
    params?: { from?: string; fps?: number | string } & WriteOptions,
    options?: WriteOptions,
  ): Promise<Written<PointerRecord>>;
  /** @example await main.amend(graded.id, { saturation: 1.1 }); */
  amend(ref: string, params: Record<string, unknown>, options?: WriteOptions): Promise<Written<PointerRecord>>;
  /** @example await vertical.pick(title.id); */
  pick(ref: string, options?: WriteOptions): Promise<Written<PointerRecord>>;
  /**
   * Takes what `ref` did since the two parted. What both changed is `CONFLICT`, unless `prefer` says whose stays.
   * @example await main.merge('colour');
   */
  merge(
    ref: string,
    options?: WriteOptions & { prefer?: 'ours' | 'theirs'; expectTheirs?: string },
  ): Promise<Written<PointerRecord>>;
  /**
   * Says what a plan would do and how the gate would decide. It writes nothing.
   * @example const { irreversibility } = await main.preflight([{ type: 'trim', end: 20 }, { type: 'upload', url }]);
   */
  preflight(steps: readonly (EditInput | ActionInput)[], options?: WriteOptions): Promise<Preflight>;
}
