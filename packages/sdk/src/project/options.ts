import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { isObject, parseParams, scrubbed, type Why, why } from '#core';
import type { Progress } from '#render';
import type { Hooks } from '../types/hooks.js';
import type { UserAction, UserEdit } from '../types/plugins.js';

export const callback = <Signature>() => z.custom<Signature>((value) => typeof value === 'function', 'a function');

const label = z.string().min(1).max(1000).optional();

export const farmSeconds = z.number().min(0.1).max(3600).default(10);
export const farmOptions = z.object({
  redis: z.string().min(1),
  store: z.string().min(1),
  patienceSeconds: farmSeconds,
});

export const jobCount = z.int().min(1).max(1024);

export const projectOptions = z.object({
  actor: label,
  run: label,
  jobs: jobCount.optional(),
  cacheMaxBytes: z
    .number()
    .min(0)
    .default(10 * 2 ** 30),
  retentionDays: z.number().min(0).default(30),
  edits: z.array(z.custom<UserEdit>()).default([]),
  actions: z.array(z.custom<UserAction>()).default([]),
  hooks: z
    .object({ before: callback<Hooks['before']>().optional(), after: callback<Hooks['after']>().optional() })
    .default({}),
  farm: farmOptions.optional(),
  prerender: z.boolean().default(false),
});

export type Settings = z.output<typeof projectOptions> & { jobs: number; spareJobs: number };

export function readSettings(given: unknown): Settings {
  const { jobs, ...settings } = parseParams(projectOptions, given, 'openProject');
  const cores = availableParallelism();
  // A number that is given is a limit.
  return { ...settings, jobs: jobs ?? cores, spareJobs: jobs ? 0 : Math.floor(cores / 2) };
}

const readOptions = z.object({
  signal: z.instanceof(AbortSignal, { error: 'an AbortSignal' }).optional(),
  onProgress: callback<(progress: Progress) => void>().optional(),
});

const writeOptions = readOptions.extend({
  key: label,
  expectLast: label,
  dryRun: z.boolean().optional(),
  // A prompt may quote a signed URL.
  why: why.transform((given) => scrubbed(given) as Why).optional(),
  actor: label,
  run: label,
});

export type CallOptions = z.output<typeof writeOptions>;

export function readCallOptions(given: unknown, writes: boolean): CallOptions {
  const spelledOut =
    isObject(given) && typeof given.why === 'string' ? { ...given, why: { reason: given.why } } : given;
  return parseParams(writes ? writeOptions : readOptions, spelledOut, 'options');
}

/** Separates a call's own params from the options that may share an object with them. */
export function splitOptions(merged: object, writes: boolean): [params: object, options: object] {
  const isOption = (name: string) => Object.hasOwn((writes ? writeOptions : readOptions).shape, name);
  const part = (wanted: boolean) => Object.entries(merged).filter(([name]) => isOption(name) === wanted);
  return [Object.fromEntries(part(false)), Object.fromEntries(part(true))];
}
