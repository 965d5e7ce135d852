import { CutlogError, type EditCatalogue, invalid, quote } from '#core';
import { explain, Store } from '#store';
import { ActionCatalogue } from '../actions/catalogue.js';
import { settleInterrupted } from '../actions/recovery.js';
import type { Call } from '../calls/define.js';
import { Prerenderer } from '../prerender/prerenderer.js';
import type { ProjectState } from '../project/context.js';
import { loadEdits } from '../project/load-edits.js';
import { readSettings, type Settings } from '../project/options.js';
import { Refs } from '../project/refs.js';
import { LazyRenderer } from '../project/renderer.js';
import type { Project } from '../types/project.js';
import { Dispatcher, type Invocation } from './dispatcher.js';
import { projectHandle } from './handles.js';

const sessions = new WeakMap<Project, Session>();

export const sessionOf = (handle: Project) => sessions.get(handle);

/** A project from its opening to its closing. Every call, whoever makes it, goes through `invoke`. */
export class Session {
  readonly project: ProjectState;
  readonly #renderer: LazyRenderer;
  readonly #prerenderer: Prerenderer | undefined;
  readonly #dispatcher: Dispatcher;
  #closing: Promise<void> | undefined;

  private constructor(store: Store, settings: Settings, loaded: EditCatalogue | undefined, actions: ActionCatalogue) {
    const edits = () => {
      if (loaded) return loaded;
      throw new TypeError('A session for history alone has no edits');
    };
    const handle = projectHandle(this, edits);
    const refuseIfClosed = () => this.#refuseIfClosed();
    this.project = {
      store,
      refs: new Refs(store),
      settings,
      get edits() {
        return edits();
      },
      actions,
      handle,
      refuseIfClosed,
    };
    this.#renderer = new LazyRenderer(store, settings);
    this.#prerenderer = settings.prerender ? new Prerenderer(this.project, this.#renderer) : undefined;
    this.#dispatcher = new Dispatcher(this.project, this.#renderer, this.#prerenderer);
    sessions.set(handle, this);
  }

  /** With `historyOnly` it starts sooner, and serves only `HISTORY_CALLS`. */
  static async open(path: string, options?: unknown, { historyOnly = false } = {}): Promise<Session> {
    if (typeof path !== 'string' || path === '') throw invalid('openProject.path', 'the path of a folder', path);
    const settings = readSettings(options);
    const edits = historyOnly ? undefined : await loadEdits(settings.edits);
    const actions = new ActionCatalogue(settings.actions);
    const store = await Store.open(path).catch((error) => {
      throw explain(error, `open the project ${quote(path)}`);
    });
    const session = new Session(store, settings, edits, actions);
    await settleInterrupted({
      project: session.project,
      renderer: session.#renderer,
      branch: '',
      options: { written: [] },
    });
    await store.sources.replaceLinks();
    return session;
  }

  invoke<Result>(call: Call<Result>, invocation: Invocation = {}): Promise<Result> {
    return this.#dispatcher.invoke(call, invocation);
  }

  /** Lets the calls that are under way finish first. */
  close(): Promise<void> {
    this.#closing ??= Promise.all([this.#prerenderer?.close(), this.#dispatcher.idle()]).then(() =>
      this.project.store.close(),
    );
    return this.#closing;
  }

  #refuseIfClosed(): void {
    if (!this.#closing) return;
    throw new CutlogError('PROJECT_CLOSED', 'The project has been closed', { hint: 'Open it again' });
  }
}
