import type { LogRecord } from '#core';
import type { Call } from '../calls/define.js';
import type { ProjectState } from '../project/context.js';
import type { LazyRenderer } from '../project/renderer.js';
import { Connection, type IdleTools } from './connection.js';
import { type Head, Heads } from './heads.js';

/** Calls that follow each other more closely than this leave no idle time. */
const QUIET_MS = 40;
/** How often the log is read for what other processes have written, such as a halt. */
const POLL_MS = 150;
/** How long a process with nothing to do waits for the next head. */
const LINGER_MS = 10_000;

/**
 * Renders new heads while no call is running. The work is done in another process, which takes none of this one's
 * event loop, threads or pool, and which each call suspends. No timer here keeps a program alive.
 */
export class Prerenderer {
  readonly #project: ProjectState;
  readonly #heads: Heads;
  #tools: IdleTools | undefined;
  #connection: Connection | undefined;
  #rendering: Head | undefined;
  /** The head that was last rendered, until it has been planned here too. */
  #rendered: Head | undefined;
  #warmingUp: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;
  #calls = 0;
  /** The end of the log when the next head was last chosen. Nothing if it must be chosen again. */
  #seen: number | undefined;
  #lastPurge: string | undefined;
  #restingSince = 0;
  #isClosed = false;

  constructor(project: ProjectState, renderer: LazyRenderer) {
    this.#project = project;
    this.#heads = new Heads(project, renderer);
  }

  callStarted({ name }: Call): void {
    this.#calls++;
    this.#warmingUp?.abort();
    if (name === 'gc') {
      // Whoever frees space does not want it filled again.
      this.#guarded(() => this.#heads.settleAll());
      this.#stop();
    } else if (this.#rendering) this.#connection?.process.suspend();
  }

  callEnded(written: readonly LogRecord[]): void {
    this.#calls--;
    this.#heads.follow(written);
    // What is half made may hold the purged material.
    if (written.some(({ type }) => type === 'purge')) this.#stop();
    if (written.length > 0) this.#seen = undefined;
    this.#wakeIn(QUIET_MS);
  }

  async close(): Promise<void> {
    const connection = this.#connection;
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#stop();
    await connection?.process.close();
  }

  #wakeIn(milliseconds: number): void {
    clearTimeout(this.#timer);
    if (this.#isClosed || this.#heads.isEmpty) return;
    this.#timer = setTimeout(() => this.#wake(), milliseconds).unref();
  }

  #wake(): void {
    if (this.#calls > 0) return;
    this.#wakeIn(POLL_MS);
    this.#guarded(() => {
      const { seq } = this.#project.store.log.end;
      if (seq !== this.#seen) {
        this.#seen = seq;
        this.#choose();
      }
      if (this.#rendering) this.#connection?.process.runIfAlone();
      else if (this.#rendered) this.#warmUp(this.#rendered);
      else if (Date.now() - this.#restingSince > LINGER_MS) {
        this.#connection?.process.dismiss();
        this.#connection = undefined;
      }
    });
  }

  #warmUp({ timeline, format }: Head): void {
    this.#rendered = undefined;
    this.#warmingUp = new AbortController();
    this.#connection?.warmUp(timeline, format, this.#warmingUp.signal);
  }

  #choose(): void {
    const [lastPurge] = this.#project.store.views.recordIds({ type: 'purge', newestFirst: true, limit: 1 });
    if (lastPurge !== this.#lastPurge) this.#stop();
    this.#lastPurge = lastPurge;
    if (!this.#connection && !(this.#heads.next() && this.#connect())) return;
    // It is read after the process has started, so that the process hears of any purge that outdates it.
    const head = this.#heads.next();
    if (head?.last === this.#rendering?.last && head?.format === this.#rendering?.format) return;
    if (head) this.#connection?.render(head.timeline, head.format);
    else this.#stop();
    this.#rendering = head;
  }

  /** Gives false if the renderer's code has still to be loaded. */
  #connect(): boolean {
    if (this.#tools) {
      this.#connection = new Connection(this.#tools, this.#project, (ok) => this.#ended(ok));
      return true;
    }
    import('#render').then(
      ({ IdleProcess, createIdleRenderer }) => {
        this.#tools = { IdleProcess, createIdleRenderer };
        this.#chooseSoon();
      },
      () => {},
    );
    return false;
  }

  /** A head that failed is not tried again: the call that needs it says what is wrong. */
  #ended(ok: boolean): void {
    if (this.#rendering) this.#heads.settle(this.#rendering);
    this.#rendered = this.#rendering;
    this.#rendering = undefined;
    this.#restingSince = Date.now();
    if (!ok) this.#stop();
    this.#chooseSoon();
  }

  #chooseSoon(): void {
    this.#seen = undefined;
    this.#wakeIn(0);
  }

  #stop(): void {
    this.#connection?.kill();
    this.#connection = undefined;
    this.#rendering = undefined;
  }

  /** Nobody is waiting for this work, so nobody can be told of its errors. */
  #guarded(work: () => void): void {
    try {
      work();
    } catch {
      this.#stop();
    }
  }
}
