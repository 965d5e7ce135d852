import { fileURLToPath } from 'node:url';
import type { Format, Timeline } from '#core';
import type { createIdleRenderer, IdleProcess } from '#render';
import type { ProjectState } from '../project/context.js';
import { filtersOf } from '../project/plugins.js';
import { callFilter, outlineOf } from './filters.js';
import type { FromProcess, ToProcess } from './messages.js';

const SCRIPT = fileURLToPath(new URL('../../../../dist/prerender.js', import.meta.url));

/** Suspended encoders keep their memory beside those of a call, so a large machine runs half as many. */
const idleJobs = (jobs: number) => Math.min(jobs, Math.max(2, Math.floor(jobs / 2)));

/** What is loaded from `render` on first use. */
export interface IdleTools {
  IdleProcess: typeof IdleProcess;
  createIdleRenderer: typeof createIdleRenderer;
}

/** A project's end of one prerendering process. */
export class Connection {
  readonly process: IdleProcess<FromProcess>;
  readonly #ending = new AbortController();
  readonly #plan: ReturnType<typeof createIdleRenderer>;
  #renders = 0;

  /** `onEnded` is told how the latest render ended, and of the loss of the process. */
  constructor(tools: IdleTools, { store, settings }: ProjectState, onEnded: (ok: boolean) => void) {
    const filters = filtersOf(settings.edits);
    this.process = new tools.IdleProcess(SCRIPT, store.layout.cache, {
      lost: () => onEnded(false),
      message: (message: FromProcess) => {
        const { id } = message;
        if (message.kind === 'filter') {
          callFilter(message.call, filters, store, this.#ending.signal)
            .then((given) => this.#send({ kind: 'filters', id, filters: given }))
            .catch(() => this.#send({ kind: 'filters', id }));
        } else if (id === this.#renders) onEnded(message.ok);
      },
    });
    const { layout, sources } = store;
    const { scratchFolder } = this.process;
    const shared = { jobs: idleJobs(settings.jobs), cacheMaxBytes: settings.cacheMaxBytes, scratchFolder };
    const outlines = new Map([...filters].map(([type, filter]) => [type, outlineOf(filter)]));
    this.#send({ kind: 'setup', setup: { ...shared, layout, filters: outlines } });
    const sourcePath = (sha256: string) => sources.path(sha256);
    this.#plan = tools.createIdleRenderer({ ...shared, cacheDir: layout.cache, sourcePath, filters, cachedOnly: true });
  }

  /** Takes the place of any render before it. */
  render(timeline: Timeline, format: Format): void {
    this.#send({ kind: 'render', id: ++this.#renders, timeline, format });
  }

  /** Plans a finished render in this process too, which loads the code and fonts that its export would wait for. */
  warmUp(timeline: Timeline, format: Format, signal: AbortSignal): void {
    this.#plan(timeline, format, AbortSignal.any([signal, this.#ending.signal])).catch(() => {});
  }

  kill(): void {
    this.process.kill();
    this.#ending.abort();
  }

  #send(message: ToProcess): void {
    this.process.send(message);
  }
}
