import { type ActionRecord, FORMATS, type Format, type LogRecord, outputOf, type Timeline } from '#core';
import { evaluateGate } from '../gate/gate.js';
import type { ProjectState } from '../project/context.js';
import { hashesIn } from '../project/hashes.js';
import { isPurged } from '../project/purged.js';
import type { LazyRenderer } from '../project/renderer.js';

/** How far back an export still says what the next one will be. */
const RECENT_RECORDS = 40;

/** A branch as one write left it. */
export interface Head {
  branch: string;
  last: string;
  timeline: Timeline;
  format: Format;
}

const isFormat = (name: unknown): name is Format => FORMATS.some((format) => format === name);

/** Chooses which head to render next, among the branches that this handle has written to. */
export class Heads {
  /** For each branch, the write that needs no more work. The branch that was last written to comes last. */
  readonly #settled = new Map<string, string | undefined>();

  constructor(
    private readonly project: ProjectState,
    private readonly renderer: LazyRenderer,
  ) {}

  get isEmpty(): boolean {
    return this.#settled.size === 0;
  }

  follow(written: readonly LogRecord[]): void {
    for (const { kind, branch } of written) {
      if (branch === null || (kind !== 'edit' && kind !== 'pointer')) continue;
      this.#settled.delete(branch);
      this.#settled.set(branch, undefined);
    }
  }

  settle({ branch, last }: Pick<Head, 'branch' | 'last'>): void {
    this.#settled.set(branch, last);
  }

  settleAll(): void {
    for (const branch of this.#settled.keys()) this.#settled.set(branch, this.project.store.views.branch(branch)?.last);
  }

  /** The newest that has not been rendered, and may be. */
  next(): Head | undefined {
    const { store } = this.project;
    if (store.views.actions({ status: 'started' }).some(({ type }) => type === 'purge')) return undefined;
    const exports = this.#recentExports();
    for (const [branch, settled] of [...this.#settled].reverse()) {
      const { head, last } = store.views.branch(branch) ?? {};
      if (!head || !last || last === settled) continue;
      const write = store.log.get(last);
      const own = exports.filter((record) => record.branch === branch);
      if (!this.#mayExport(write, head, (own[0] ?? exports[0])?.effect.target)) continue;
      const timeline = store.timelines.at(head);
      const format = this.#likelyFormat(timeline, [...own, ...exports]);
      const isExported = exports.some(
        ({ parent, seq, effect }) => parent === head && seq > write.seq && effect.format === format,
      );
      const isLost = [...hashesIn(timeline)].some((sha256) => isPurged(store, sha256));
      if (format && !isExported && !isLost) return { branch, last, timeline, format };
      this.settle({ branch, last });
    }
    return undefined;
  }

  /** Newest first. */
  #recentExports(): ActionRecord[] {
    const { views, log } = this.project.store;
    return views
      .recordIds({ type: 'export', newestFirst: true, limit: RECENT_RECORDS })
      .map((id) => log.get<ActionRecord>(id))
      .filter(({ effect }) => effect.status === 'done' && isFormat(effect.format));
  }

  /** Rendering ahead spends nothing. It is done only for a writer whose export the halt, policy and budget would let pass. */
  #mayExport(write: LogRecord, head: string, target = ''): boolean {
    const { project, renderer } = this;
    const { actor = project.settings.actor, run = project.settings.run, branch } = write;
    const { decision } = evaluateGate(
      { project, renderer, branch: '', options: { actor, run, written: [] } },
      {
        steps: [{ type: 'export', params: {} }],
        tier: 'compensable',
        isAction: true,
        branch,
        target,
        digest: 'prerender',
        state: head,
      },
    );
    return decision !== 'block';
  }

  /** That of the last export of its like, unless `transcode` has chosen another since. Nothing if it cannot be rendered. */
  #likelyFormat(timeline: Timeline, exports: readonly ActionRecord[]): Format | undefined {
    const own = formatOf(timeline);
    for (const { parent, effect } of exports) {
      // A frame or the sound of a video is exported beside it, not in its place.
      if (parent === null || effect.facts?.kind !== timeline.kind || !isFormat(effect.format)) continue;
      const then = this.project.store.timelines.at(parent);
      if (then.kind === timeline.kind && formatOf(then) === own) return formatOf(timeline, effect.format) ?? own;
    }
    return own;
  }
}

function formatOf(timeline: Timeline, asked?: Format): Format | undefined {
  try {
    return outputOf(timeline, asked).format;
  } catch {
    return undefined;
  }
}
