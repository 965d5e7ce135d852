import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { UsageError } from './status.js';

export const VERSION: string = createRequire(import.meta.url)('../../../package.json').version;
export const DEFAULT_BRANCH = 'main';
export const DEFAULT_PROJECT = '.cutlog';

/** The flags that every command takes, before or after its name. */
export interface CommonFlags {
  project?: string;
  branch?: string;
  json?: boolean;
  plugin?: string[];
  key?: string;
  expectLast?: string;
  dryRun?: boolean;
  why?: string;
  actor?: string;
  run?: string;
  jobs?: string;
  cacheMaxBytes?: string;
  retentionDays?: string;
  farm?: string;
  farmStore?: string;
  farmPatience?: string;
}

/** The `farm` option. The variables keep passwords out of the list of processes. */
export function farmOf({ farm, farmStore, farmPatience }: CommonFlags) {
  const redis = farm ?? (process.env.CUTLOG_FARM || undefined);
  const store = farmStore ?? (process.env.CUTLOG_FARM_STORE || undefined);
  if (redis && store) return { redis, store, patienceSeconds: farmPatience };
  if (redis === undefined && farmStore === undefined) return undefined;
  throw new UsageError('A farm needs both --farm and --farm-store', FARM_HINT);
}

/** The options of `openProject` that flags give. */
export function settingsOf(common: CommonFlags) {
  const { actor, run, jobs, cacheMaxBytes, retentionDays } = common;
  return { actor, run, jobs, cacheMaxBytes, retentionDays, farm: farmOf(common) };
}

export const FARM_HINT = 'For example: --farm redis://HOST:6379 --farm-store s3://BUCKET';

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function commonOptions(): Option[] {
  return [
    new Option('--project <dir>', `The project's folder; by default CUTLOG_PROJECT, or ${DEFAULT_PROJECT}`),
    new Option('--branch <name>', `The branch; by default ${DEFAULT_BRANCH}. A glob means each match`),
    new Option('--json', 'Print the result or the error as JSON, and nothing else'),
    new Option('--plugin <file>', 'Load your own edits, actions and hooks from a module; may be repeated').argParser(
      collect,
    ),
    new Option('--key <key>', 'Make a retry safe: the same write under the same key gives the first record'),
    new Option('--expect-last <id>', "Write only if this is still the branch's last write"),
    new Option('--dry-run', 'Give the effect and write nothing'),
    new Option('--why <text|json>', 'The reason, stored with the record'),
    new Option('--actor <name>', 'Who is writing; for `log`, whose records to list'),
    new Option('--run <id>', 'The job that the write belongs to; for `log`, whose records to list'),
    new Option('--jobs <count>', 'How many encoders run at once; by default one for each core'),
    new Option('--cache-max-bytes <bytes>', 'The size that the cache is kept under'),
    new Option('--retention-days <days>', 'How long `gc` leaves a file that an export replaced'),
    new Option('--farm <url>', 'Have workers encode video, through this Redis; by default CUTLOG_FARM'),
    new Option('--farm-store <url>', "The farm's shared folder or S3 bucket; by default CUTLOG_FARM_STORE"),
    new Option('--farm-patience <seconds>', 'How long the farm may be out of reach; by default 10'),
  ];
}

export const DEFAULT_WORKER_CACHE = '.cutlog-worker';

export interface WorkerFlags {
  cacheDir?: string;
  stall?: string;
}

export function workerOptions(): Option[] {
  return [
    new Option('--cache-dir <dir>', `Where sources and chunks are kept; by default ${DEFAULT_WORKER_CACHE}`),
    new Option('--stall <seconds>', 'The silence after which its chunks go to other workers; by default 10'),
  ];
}

/** A command that throws in place of printing an error and exiting. */
export function withCommonFlags(): Command {
  const command = new Command('cutlog').exitOverride().configureOutput({ outputError() {} });
  for (const option of commonOptions()) command.addOption(option);
  return command;
}

/** Plugins add commands, so their flags are read before the rest. Whatever is wrong, the full reading reports. */
export function peekCommon(
  args: string[],
): CommonFlags & WorkerFlags & { command?: string; root?: string; port?: string; prerender?: boolean } {
  const parser = withCommonFlags().option('--root <dir>').option('--port <number>').option('--no-prerender');
  for (const option of workerOptions()) parser.addOption(option);
  let command: string | undefined;
  try {
    [command] = parser.parseOptions(args).operands;
  } catch {}
  return { ...parser.opts(), command };
}
