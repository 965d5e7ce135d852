import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CutlogError, projectExists, quote, Session } from '#sdk';
import { DEFAULT_PROJECT, settingsOf } from '../flags.js';
import type { TypedCommand } from '../parse/program.js';
import type { Syntax } from '../parse/syntax.js';
import type { Plugins } from '../plugins.js';
import { historyCall } from './history.js';

/** Any other command needs something that is in the project already, and would leave an empty one behind. */
function createsProject({ call }: Syntax): boolean {
  return ['import', 'blank', 'apply', 'setPolicy', 'act', 'saga', 'catalogue'].includes(call.name);
}

export async function withSession<Result>(
  { syntax, common }: TypedCommand,
  plugins: Plugins,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const path = common.project ?? (process.env.CUTLOG_PROJECT || DEFAULT_PROJECT);
  const exists = projectExists(path);
  if (!exists && !createsProject(syntax)) {
    throw new CutlogError('UNKNOWN_REF', `There is no project at ${quote(path)}`, {
      hint: 'Start one with `cutlog import FILE`, or name another with --project or CUTLOG_PROJECT',
      details: { project: path },
    });
  }
  const scratch =
    !exists && (common.dryRun || !syntax.call.writes) ? await mkdtemp(join(tmpdir(), 'cutlog-')) : undefined;
  const historyOnly = historyCall(syntax.name, common) !== undefined;
  try {
    const session = await Session.open(scratch ?? path, { ...settingsOf(common), ...plugins }, { historyOnly });
    return await work(session).finally(() => session.close());
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}
