import { CutlogError, type LogRecord, parseParams, refName, throwIfAborted } from '#core';
import { explain } from '#store';
import type { Call } from '../calls/define.js';
import { currentHalt } from '../gate/current-policy.js';
import { HaltWatch } from '../gate/halt-watch.js';
import { runAfterHook } from '../gate/hooks.js';
import { RepeatedErrors } from '../gate/repeated-errors.js';
import { withTraceIds } from '../gate/trace.js';
import type { Prerenderer } from '../prerender/prerenderer.js';
import type { CallContext, ContextOptions, ProjectState } from '../project/context.js';
import { readCallOptions } from '../project/options.js';
import type { LazyRenderer } from '../project/renderer.js';
import { KeyedQueue } from './keyed-queue.js';

export interface Invocation extends Pick<ContextOptions, 'checkReversal' | 'admit'> {
  params?: unknown;
  options?: unknown;
  /** For a call whose scope is a branch. */
  branch?: string;
}

/** Runs calls: parses their input, orders the writes to each branch, stops work on a halt and runs the `after` hook. */
export class Dispatcher {
  readonly #running = new Set<Promise<unknown>>();
  /** Writes to one branch commit in the order in which they were made, awaited or not. */
  readonly #writes = new KeyedQueue();
  readonly #repeatedErrors = new RepeatedErrors();
  readonly #haltWatch: HaltWatch;

  constructor(
    private readonly project: ProjectState,
    private readonly renderer: LazyRenderer,
    private readonly prerenderer?: Prerenderer,
  ) {
    this.#haltWatch = new HaltWatch(project.store);
  }

  invoke<Result>(call: Call<Result>, invocation: Invocation): Promise<Result> {
    const running = this.#run(call, invocation).catch((error) => {
      throw explain(error, `finish ${call.name}`);
    });
    const settled: Promise<unknown> = running.catch(() => {}).finally(() => this.#running.delete(settled));
    this.#running.add(settled);
    return running;
  }

  /** Resolves once the calls that are now under way have ended. */
  async idle(): Promise<void> {
    await Promise.all(this.#running);
  }

  async #run<Result>(call: Call<Result>, invocation: Invocation): Promise<Result> {
    const { project, renderer } = this;
    project.refuseIfClosed();
    const branch = call.scope === 'branch' ? parseParams(refName, invocation.branch ?? '', 'branch') : '';
    const { actor, run, hooks } = project.settings;
    const options = { actor, run, ...readCallOptions(invocation.options, call.writes ?? false) };
    const written: LogRecord[] = [];
    const { checkReversal, admit } = invocation;
    const context: CallContext = { project, renderer, branch, options: { ...options, written, checkReversal, admit } };
    this.prerenderer?.callStarted(call);
    try {
      const params = parseParams(call.params, invocation.params, call.name);
      const work = () => this.#withHaltWatch(call, params, context);
      return await (call.scope === 'branch' && call.writes ? this.#writes.run(branch, work) : work());
    } catch (error) {
      const counts = error instanceof CutlogError && call.writes && !call.unstoppable && !options.dryRun;
      throw counts && options.run ? this.#repeatedErrors.count(project.store, [options.run, branch], error) : error;
    } finally {
      // This process need not wait for the next poll to see its own halt.
      if (written.some(({ type }) => type === 'halt')) this.#haltWatch.poll();
      this.prerenderer?.callEnded(written);
      await runAfterHook(hooks, written);
    }
  }

  async #withHaltWatch<Result>(
    call: Call<Result>,
    params: Record<string, unknown>,
    context: CallContext,
  ): Promise<Result> {
    throwIfAborted(context.options.signal);
    const options = { ...context.options, why: call.writes ? await withTraceIds(context.options.why) : undefined };
    if (call.unstoppable || !(call.writes || call.renders)) return call.run(params, { ...context, options });
    // For a write the gate checks the halt, so that the refusal is logged and a retry still gets its record.
    const halt = call.renders && currentHalt(this.project.store);
    if (halt) throw halt;
    return this.#haltWatch.run(options.signal, async (signal) =>
      call.run(params, { ...context, options: { ...options, signal } }),
    );
  }
}
