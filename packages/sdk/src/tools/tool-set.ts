import { parseParams, plural, type Why } from '#core';
import { explain } from '#store';
import { CALLS } from '../calls/index.js';
import type { ProjectState } from '../project/context.js';
import { countOpenNotes } from '../project/notes.js';
import { digestOf } from '../project/records.js';
import type { Session } from '../session/session.js';
import { failure } from './answers.js';
import { attempt } from './attempt.js';
import { confineReversal } from './confine.js';
import {
  type Catalogues,
  DEFAULT_BRANCH,
  DEFAULT_WAIT_SECONDS,
  type ToolEnvironment,
  type ToolKind,
} from './define.js';
import { Jobs } from './jobs.js';
import { actTool, exportTool } from './kinds/act.js';
import { applyTool, describeTool, importTool } from './kinds/edit.js';
import { diffTool, logTool } from './kinds/history.js';
import { inspectTool } from './kinds/inspect.js';
import { jobTool } from './kinds/job.js';
import { lookTool } from './kinds/look.js';
import { moveTool } from './kinds/move.js';
import { resolveNoteTool } from './kinds/resolve-note.js';
import type { Root } from './root.js';
import { jsonSchemaOf } from './schema.js';
import { oneLine } from './shorten.js';
import type { Answer, Tool, ToolContext, ToolResult } from './tool.js';

const KINDS: ((catalogues: Catalogues) => ToolKind)[] = [
  ...[importTool, applyTool, describeTool, inspectTool, lookTool, logTool, diffTool],
  ...[moveTool, resolveNoteTool, exportTool, actTool, jobTool],
];

/** The arguments that mean the same to every tool that takes them. */
interface Args extends Record<string, unknown> {
  branch?: string;
  expectLast?: string | null;
  key?: string;
  dryRun?: boolean;
  why?: string | Why;
  wait?: number;
}

function branchOf({ store, refs }: ProjectState, ref: string): string {
  const name = ref.replace(/~\d*$/, '');
  return store.views.branch(name) ? name : (attempt(() => refs.record(ref).branch) ?? DEFAULT_BRANCH);
}

/** A result hands the agent the branch's `last`, so it must also say when that write is someone else's. */
function otherActorNote(project: ProjectState, last: string): string {
  const { actor, type, branch, effect } = project.store.log.get(last);
  if (actor === project.settings.actor) return '';
  return ` Note: the last write on ${branch} is a ${type} by ${actor ?? 'someone else'} (${oneLine(effect.summary, 120)}).`;
}

const openNotesOn = ({ store, refs }: ProjectState, branch: string) => countOpenNotes(store, refs.edit(branch));

function resultOf(session: Session | undefined, usual: string, { summary, branch = usual, last, ...rest }: Answer) {
  const known = last ?? attempt(() => session?.project.store.views.branch(branch)?.last) ?? null;
  const note = (session && known && attempt(() => otherActorNote(session.project, known))) || '';
  const openNotes = (session && attempt(() => openNotesOn(session.project, branch))) || undefined;
  // Only their number: what a person wrote stays apart from what the tools say.
  const waiting = openNotes && !rest.notes ? ` [${plural(openNotes, 'open note')}: inspect notes]` : '';
  return JSON.parse(
    JSON.stringify({ summary: oneLine(summary, 600) + note + waiting, branch, last: known, openNotes, ...rest }),
  ) as ToolResult;
}

/** The tools over one project, and what their host alone may do with them. */
export class ToolSet {
  readonly tools: Tool[];
  readonly #jobs = new Jobs();
  /** By action: the request that waits for its approval. */
  readonly #waiting = new Map<string, (context: ToolContext) => Promise<ToolResult>>();

  /** `open` is called on each use, so that a project need not exist until then. */
  constructor(
    private readonly root: Root,
    catalogues: Catalogues,
    private readonly open: () => Promise<Session>,
  ) {
    this.tools = KINDS.map((make) => this.#toolOf(make(catalogues)));
  }

  /** Records a person's answer to a result's `approval`, and makes the request that was waiting for it again. */
  async decide(id: string, isApproved: boolean, by: string, context: ToolContext): Promise<ToolResult> {
    let session: Session | undefined;
    try {
      session = await this.open();
      const again = this.#waiting.get(id);
      if (!again) throw new TypeError(`No request waits for ${id}`);
      // Someone may have decided elsewhere in the meantime, and that stands.
      if (session.project.store.views.action(id)?.status === 'pending') {
        await session.invoke(isApproved ? CALLS.approve : CALLS.deny, { params: { id, by }, options: { actor: by } });
      }
      return await again(context);
    } catch (error) {
      return resultOf(session, DEFAULT_BRANCH, failure(explain(error, 'record the decision')));
    }
  }

  /** Cancels what is running, and waits for it to clean up. */
  close(): Promise<void> {
    return this.#jobs.close();
  }

  #toolOf(kind: ToolKind): Tool {
    const { name, description, tier, input } = kind;
    const inputSchema = jsonSchemaOf(input);
    // Its other form, the whole of a `Why`, is for programs, and would be spelled out in every tool.
    if (inputSchema.properties.why) inputSchema.properties.why = { type: 'string', description: 'For the log' };
    const isIrreversible = tier === 'irreversible';
    const annotations = {
      readOnlyHint: tier === 'read-only',
      destructiveHint: isIrreversible,
      idempotentHint: true,
      openWorldHint: isIrreversible,
    };
    return {
      name,
      description,
      inputSchema,
      annotations,
      execute: (args, context) => this.#execute(kind, args, context),
    };
  }

  async #execute(kind: ToolKind, given: unknown, context: ToolContext = {}): Promise<ToolResult> {
    let [session, branch]: [Session | undefined, string] = [undefined, DEFAULT_BRANCH];
    try {
      const opened = await this.open();
      session = opened;
      const args: Args = parseParams(kind.input, given, kind.name);
      const refs = kind.about?.(args).map((ref) => ref ?? DEFAULT_BRANCH) ?? [];
      branch = refs[0] === undefined ? (args.branch ?? branch) : branchOf(opened.project, refs[0]);
      const work = (within: ToolContext) =>
        this.#run(kind, args, this.#environment(opened, branch, args, within), branch);
      if (!('wait' in kind.input.shape) || kind.name === 'job') return resultOf(session, branch, await work(context));

      // A request about a branch that has moved since is another request.
      const { wait = DEFAULT_WAIT_SECONDS, why, key, ...request } = args;
      const identity = digestOf([
        kind.name,
        request,
        refs.map((ref) => attempt(() => opened.project.refs.edit(ref)) ?? null),
      ]);
      const job = this.#jobs.startOrJoin(kind.name, branch, identity, (jobOptions) =>
        work({ ...context, ...jobOptions }),
      );
      return resultOf(session, branch, await job.outcome(wait, context));
    } catch (error) {
      return resultOf(session, branch, failure(explain(error, `finish ${kind.name}`)));
    }
  }

  async #run(kind: ToolKind, args: Args, env: ToolEnvironment, branch: string): Promise<Answer> {
    try {
      const answer = await kind.run(args, env);
      if (answer.approval && kind.name !== 'job') {
        this.#waiting.set(answer.approval.id, (context) => this.#execute(kind, args, context));
      }
      return { branch, ...answer };
    } catch (error) {
      return { branch, ...failure(explain(error, `finish ${kind.name}`)) };
    }
  }

  #environment(
    session: Session,
    branch: string,
    { expectLast, key, dryRun, why }: Args,
    context: ToolContext,
  ): ToolEnvironment {
    const { signal, onProgress } = context;
    const reasons = { ...(typeof why === 'string' ? { reason: why } : why), ...context.why };
    const writeOptions = {
      expectLast: expectLast ?? undefined,
      key,
      dryRun,
      why: Object.keys(reasons).length > 0 ? reasons : undefined,
    };
    const scope = { project: session.project, root: this.root };
    return {
      ...scope,
      context,
      jobs: this.#jobs,
      call: (call, params) =>
        session.invoke(call, {
          params,
          branch,
          options: { signal, onProgress, ...(call.writes && writeOptions) },
          admit: (path) => this.root.admit(path),
          checkReversal: (action) => confineReversal(scope, action),
        }),
    };
  }
}
