import { type Call, HISTORY_CALLS } from '#sdk';
import type { CommonFlags } from '../flags.js';
import { kebab } from '../parse/syntax.js';

/** The call of a command that can start without the edits. With a plugin none can, as its hooks may make one. */
export function historyCall(command: string | undefined, { plugin = [] }: CommonFlags): Call | undefined {
  return plugin.length === 0 ? HISTORY_CALLS.find(({ name }) => kebab(name) === command) : undefined;
}
