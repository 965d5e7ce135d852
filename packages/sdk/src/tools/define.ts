import { z } from 'zod';
import { type EditCatalogue, ref, refName, type Tier, why } from '#core';
import type { Call } from '../calls/define.js';
import type { ActionLookup, ProjectState } from '../project/context.js';
import type { Jobs } from './jobs.js';
import type { Root } from './root.js';
import type { Answer, ToolContext } from './tool.js';

export const DEFAULT_BRANCH = 'main';
export const DEFAULT_WAIT_SECONDS = 20;

export interface Catalogues {
  edits: EditCatalogue;
  actions: ActionLookup;
}

/** What a tool works with. */
export interface ToolEnvironment {
  project: ProjectState;
  root: Root;
  jobs: Jobs;
  context: ToolContext;
  /** Runs a call under the request's signal and, if it writes, with the request's options. */
  call<Result>(call: Call<Result>, params?: object): Promise<Result>;
}

export interface ToolKind<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  /** Of the least reversible thing that it can do. */
  tier: Tier;
  input: Input;
  /** The refs that it reads, by default its branch. The result gives the `last` of the first one's branch. */
  about?(args: z.output<Input>): (string | undefined)[];
  run(args: z.output<Input>, env: ToolEnvironment): Answer | Promise<Answer>;
}

export function defineTool<Input extends z.ZodObject>(kind: ToolKind<Input>): ToolKind {
  return kind as ToolKind;
}

export const branch = refName.default(DEFAULT_BRANCH);
export const refOrMain = ref.default(DEFAULT_BRANCH);

/** A tool that takes it runs as a job, except the one that waits for jobs. */
export const wait = z.number().min(0).optional().describe(`Seconds until a job; default ${DEFAULT_WAIT_SECONDS}`);

export const expectLast = z
  .string('the `last` of your latest result for this branch')
  .min(1)
  .describe('The `last` of your latest result for this branch');

/** What every tool that writes takes. */
export const writeParams = {
  dryRun: z.boolean().optional().describe('Write nothing'),
  why: z.union([z.string(), why], 'text').optional().describe('Your reason, for the log'),
  key: z.string().optional(),
  wait,
};

/** Lists the choices in the schema, but leaves checking them to a catalogue, whose errors say more. */
export const choiceOf = (choices: string[]) => z.string().meta({ enum: choices });
