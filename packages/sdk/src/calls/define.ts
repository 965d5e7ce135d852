import type { z } from 'zod';
import type { CallContext } from '../project/context.js';

/** A call, declared once. Its method, command and reference page all come from this. */
export interface Call<Result = unknown, Params extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  /** The heading that it is listed under. */
  group: 'Edits' | 'History' | 'Looking' | 'Actions' | 'Oversight' | 'Maintenance';
  scope: 'project' | 'branch';
  /** For a call on the project that a branch has too: the param that is then the branch's name, unless it is given. */
  branchParam?: string;
  /** Whether it takes `key`, `expectLast` and the other options of a write. */
  writes?: boolean;
  /** Whether it only reads, but runs ffmpeg or sharp to do so. A halt stops it. */
  renders?: boolean;
  /** A way back, or a person's call: no halt stops it. */
  unstoppable?: boolean;
  params: Params;
  /** The params that the method takes as arguments of their own, in order. */
  positional?: readonly string[];
  example?: z.input<Params>;
  run(params: z.output<Params>, context: CallContext): Result | Promise<Result>;
}

export function defineCall<Params extends z.ZodObject, Result>(call: Call<Result, Params>): Call<Result> {
  return call as Call<Result>;
}

/** A call's `run` whose code is loaded when it is first called, so that no other command waits for it. */
export function onUse<Params, Result>(load: () => Promise<(params: Params, context: CallContext) => Result>) {
  return async (params: Params, context: CallContext): Promise<Awaited<Result>> =>
    await (await load())(params, context);
}
