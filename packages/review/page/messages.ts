// The SDK's errors tell a program what to call next. These tell a person what can be done on the page.
import type { Failure } from './api.js';
import { shortId } from './format.js';

/** What went wrong, and what to do about it. */
type Wording = [what: string, next: string];

const RELOAD = 'Reload the page, and try again.';
const RAISE_POLICY = "The project's policy stops this. Ask whoever set it.";

const NEXT: Record<string, string> = {
  OUT_OF_RANGE: 'Choose a time within this version.',
  UNKNOWN_REF: 'Pick a record in the history.',
  UNSUPPORTED: 'Pick another record, or ask the agent to do this another way.',
  LIMIT_EXCEEDED: 'Pick another record, or ask the agent for something smaller.',
  UNREADABLE_MEDIA: 'Ask the agent to import the file again.',
  SOURCE_CHANGED: 'Ask the agent to import the file again.',
  RENDER_FAILED: 'Try again. If it fails again, pick an earlier record to find the edit that causes it.',
  BUSY: 'Try again in a moment.',
  ABORTED: 'Try again.',
  BLOCKED: RAISE_POLICY,
  BUDGET_EXCEEDED: RAISE_POLICY,
  LOOP_DETECTED: RAISE_POLICY,
  MISSING_PLUGIN: 'Start `cutlog review` again with `--plugin` and the file that defines this edit.',
  FFMPEG_MISSING: 'Run `cutlog doctor` in a terminal to see what to install.',
  STORAGE_FAILED: "Check that the project's disk has room and can be written to, and try again.",
  CORRUPT_PROJECT: 'Run `cutlog verify` in a terminal to see what is damaged.',
  NEWER_FORMAT: 'Update Cutlog, and start `cutlog review` again.',
};

/** Turns "fork.name must be short, received 7" into "The name must be short". */
const withoutField = (message: string) =>
  message
    .replace(/^(?:[\w[\]]+\.)*(\w+)(?:\[\d+\])? (must .*?)(?:, received .*)?$/s, 'The $1 $2')
    .replace(/^The (\w+) must be an? \1 of /, 'The $1 must be ');

/** The last clause of a warning, if it names a param or a call: only the agent can act on that. */
const ADVICE = /[.;] (?:(?![.;] )[^"])*`\w+(?:: \w+)?`[^.;"]*$/;

/** What a warning says has happened. One from an edit that a move has copied starts with the copy's id. */
export const warningText = (warning: string) =>
  warning.replace(/^(\w+) [\da-z]{12}: /, 'In the $1 edit: ').replace(ADVICE, '');

function conflictWording(message: string, { record, type, conflicts }: Record<string, unknown>): Wording {
  if (conflicts) return [message, 'Only branches that start from the same file can be merged.'];
  if (typeof record !== 'string') return [message, 'Nothing was written. Pick another record.'];
  if (!type) return ['This edit is not part of that branch', 'Choose a branch that has it, or pick another edit.'];
  return [
    `The ${type} edit ${shortId(record)} would no longer fit`,
    'Drop that edit first, or revert to before it. Nothing was written.',
  ];
}

function movedWording({ missed }: Record<string, unknown>): Wording {
  const latest: { type: string; actor?: string } | undefined = Array.isArray(missed) ? missed.at(-1) : undefined;
  const what = latest ? `The latest change is ${latest.type}${latest.actor ? `, by ${latest.actor}` : ''}. ` : '';
  return ['The branch has moved, so nothing was written', `${what}Look again to see the new effect.`];
}

export function wordingOf({ code, details = {}, message, hint }: Failure): Wording {
  // Only the page's own failures have no code.
  if (code === undefined) return [message, hint];
  if (details.purged) return ['This source has been purged', 'Its records remain, but there is nothing left to play.'];
  switch (code) {
    case 'HALTED':
      return ['The project is halted', 'You can still watch and revert. For anything else, press Resume first.'];
    case 'BRANCH_MOVED':
      return movedWording(details);
    case 'BRANCH_EXISTS':
      return [`There is already a ${details.kind} named “${details.name}”`, 'Type another name.'];
    case 'CONFLICT':
      return conflictWording(message, details);
    case 'APPROVAL_SPENT':
      return ['This action has run already', 'The agent must ask again before it can run once more.'];
    case 'INVALID_PARAMS':
      return [withoutField(message), 'Change it, and try again. Nothing was written.'];
    default:
      return [withoutField(message), NEXT[code] ?? RELOAD];
  }
}
