import { type CutlogError, type Facts, formatDuration, type LogRecord } from '#core';
import type { ProjectState } from '../project/context.js';
import type { WriteFlags } from '../types/results.js';
import { oneLine, shorten } from './shorten.js';
import type { Answer } from './tool.js';

/** Hints name the SDK's calls, which an agent knows by other names. */
const TOOL_FOR: Record<string, string> = {
  facts: 'inspect',
  timeline: 'inspect timeline',
  words: 'inspect words',
  analyze: 'inspect analysis',
  show: 'inspect record',
  actions: 'inspect actions',
  notes: 'inspect notes',
  branches: 'inspect branches',
  revertTo: 'move revert',
  undo: 'move undo',
  fork: 'move fork',
  drop: 'move drop',
  amend: 'move amend',
  relink: 'move relink',
  compensate: 'act compensate',
};

export function failure(error: CutlogError): Answer {
  const { code, message, retry, details } = error;
  const hint = error.hint.replace(/`(?:cutlog )?(\w+)`/g, (whole, name) =>
    Object.hasOwn(TOOL_FOR, name) ? `\`${TOOL_FOR[name]}\`` : whole,
  );
  const shown = { code, message: oneLine(message, 1000), hint, retry, details: shorten(details) };
  return { summary: `${code}: ${message}`, error: shown };
}

export function factsLine({ kind, duration, width, height, fps, hasAudio }: Facts): string {
  const parts = [
    kind,
    duration !== undefined && formatDuration(duration),
    width !== undefined && `${width}x${height}`,
    fps !== undefined && `${Number(fps.toFixed(3))} fps`,
    kind === 'video' && !hasAudio && 'no sound',
  ];
  return parts.filter(Boolean).join(', ');
}

/** For the end of a summary, which may be all that a model reads. */
export const firstWarning = ([first]: readonly string[] = []) => (first === undefined ? '' : `; warning: ${first}`);

/** Says in the summary if the write was a dry run or a retry. */
export function answerWithFlags(summary: string, { dryRun, replayed, current }: WriteFlags): Answer {
  if (dryRun) return { summary: `Dry run, nothing written: ${summary}`, dryRun };
  if (!replayed) return { summary };
  const prefix = current === false ? 'Done before and since taken back' : 'Done before';
  return { summary: `${prefix}, so not done again: ${summary}`, replayed, current };
}

/**
 * The answer to a write that moves a branch. Its `last` is that write even if others have followed: an agent that
 * retraces its steps then has the next one taken as a retry too, and one that does something new is shown what it missed.
 */
export function writeAnswer({ store }: ProjectState, record: LogRecord, summary: string, how: WriteFlags): Answer {
  const answer = answerWithFlags(summary, how);
  if (how.dryRun || record.branch === null) return answer;
  const { branch, write: last } = record;
  const latest = store.views.branch(branch)?.last;
  if (latest === last) return { ...answer, branch, last };
  return { ...answer, summary: `${oneLine(answer.summary)}. ${branch} has moved on since: see log`, branch, last };
}
