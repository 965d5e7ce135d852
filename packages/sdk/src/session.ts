import { CutlogError, EditCatalogue, invalid, parseParams, quote, refName, type Timeline, throwIfAborted } from '#core';
import type { Renderer } from '#render';
import { explain, Store } from '#store';
import { settleInterrupted } from './actions/recovery.js';
import type { Call } from './calls/define.js';
import { readCallOptions, readSettings, type Settings } from './options.js';
import { Refs } from './refs.js';

export interface Invocation {
  params?: unknown;
  options?: unknown;
  /** For a call whose scope is a branch. */
  branch?: string;
}

/** An open project. Every call, whoever makes it, goes through `invoke`. */
export class Session {
  readonly refs: Refs;
  readonly #running = new Set<Promise<unknown>>();
  readonly #turns = new Map<string, Promise<unknown>>();
  #renderer: Promise<Renderer> | undefined;
  #closing: Promise<void> | undefined;

  private constructor(
    readonly store: Store,
    readonly settings: Settings,
    readonly edits: EditCatalogue,
  ) {
    this.refs = new Refs(store);
  }

  static async open(path: string, options?: unknown): Promise<Session> {
    if (typeof path !== 'string' || path === '') throw invalid('openProject.path', 'the path of a folder', path);
    const settings = readSettings(options);
    const edits = new EditCatalogue(settings.edits);
    const store = await Store.open(path).catch((error) => {
      throw explain(error, `open the project ${quote(path)}`);
    });
    const session = new Session(store, settings, edits);
    await settleInterrupted(session);
    return session;
  }

  invoke<Result>(call: Call<Result>, invocation: Invocation = {}): Promise<Result> {
    const running = this.#run(call, invocation).catch((error) => {
      throw explain(error, `finish ${call.name}`);
    });
    const settled: Promise<unknown> = running.catch(() => {}).finally(() => this.#running.delete(settled));
    this.#running.add(settled);
    return running;
  }

  timelineAt(ref: string, within?: string): Timeline {
    return this.store.timelines.at(this.refs.edit(ref, within));
  }

  /** Loaded on first use, so that history never pays for ffmpeg or sharp. */
  renderer(): Promise<Renderer> {
    this.#renderer ??= this.rendererWithCache(this.store.layout.cache);
    return this.#renderer;
  }

  async rendererWithCache(cacheDir: string): Promise<Renderer> {
    const { createRenderer } = await import('#render');
    const { jobs, cacheMaxBytes, edits } = this.settings;
    return createRenderer({
      cacheDir,
      cacheMaxBytes,
      jobs,
      sourcePath: (sha256) => this.store.sources.path(sha256),
      filters: new Map(edits.flatMap(({ type, filter }) => (filter ? [[type, filter]] : []))),
    });
  }

  /** Lets the calls that are under way finish first. */
  close(): Promise<void> {
    this.#closing ??= Promise.all(this.#running).then(() => this.store.close());
    return this.#closing;
  }

  async #run<Result>(call: Call<Result>, invocation: Invocation): Promise<Result> {
    if (this.#closing)
      throw new CutlogError('PROJECT_CLOSED', 'The project has been closed', { hint: 'Open it again' });
    const branch = call.scope === 'branch' ? parseParams(refName, invocation.branch ?? '', 'branch') : '';
    const { actor, run } = this.settings;
    const options = { actor, run, ...readCallOptions(invocation.options, call.writes ?? false) };
    const params = parseParams(call.params, invocation.params, call.name);
    const work = async () => {
      throwIfAborted(options.signal);
      return call.run(params, { session: this, branch, options });
    };
    return call.scope === 'branch' ? this.#inTurn(branch, work) : work();
  }

  /** Calls on one branch land in the order in which they were made, awaited or not. */
  #inTurn<Result>(branch: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#turns.get(branch) ?? Promise.resolve()).then(work);
    const turn = result.catch(() => {}).finally(() => this.#turns.get(branch) === turn && this.#turns.delete(branch));
    this.#turns.set(branch, turn);
    return result;
  }
}
