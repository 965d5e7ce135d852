// For the command line and the other translators. It does not re-export public.ts, whose `z` would bring all of
// zod's locales into the command line's bundle and slow its start.
import type { DoctorReport } from './maintenance/doctor.js';
import type { ToolHost } from './tools/host.js';

export { z } from 'zod';
export type {
  ActionRecord,
  EditRecord,
  Facts,
  ListedClip,
  Located,
  LogRecord,
  Material,
  Note,
  Paragraph,
  ParagraphWord,
  PointerRecord,
  Span,
  TimelineClip,
  TimelineMarker,
  TimelineTrack,
  Why,
} from '#core';
export {
  CutlogError,
  checkLimit,
  definitionOf,
  didYouMean,
  formatDuration,
  formatTime,
  isObject,
  jsonFault,
  nearestName,
  plural,
  quote,
  roleOf,
  type Schema,
  stateOf,
  throwIfAborted,
  unwrap,
} from '#core';
export type { Progress } from '#render';
export { causeOf, explain, projectExists } from '#store';
export { defineAction } from './actions/user.js';
export type { Call } from './calls/define.js';
export { allCalls, CALLS, HISTORY_CALLS } from './calls/index.js';
export { REVIEW_CALLS } from './calls/review.js';
export { isRefusal } from './gate/hooks.js';
export { loadEdits } from './project/load-edits.js';
export type { OpenAction, Overview, RecordSummary } from './queries/overview.js';
export type { Pairing, PairingSide } from './queries/pairing.js';
export type { Tracks } from './queries/tracks.js';
export { type BulkOutcome, type BulkRequest, expand, invokeEach, isGlob, takesName } from './session/bulk.js';
export type { Invocation } from './session/dispatcher.js';
export { openProject } from './session/open.js';
export { Session } from './session/session.js';
export { startWorker } from './session/worker.js';
export type { Approval, ToolContext, ToolResult } from './tools/tool.js';
export type { UserEdit } from './types/plugins.js';
export type { Passes, Project } from './types/project.js';
export type { Applied, Blame, Diff, Named, Render, VerifyResult, Written } from './types/results.js';
export type { Conflict as MergeConflict } from './write/merge-conflict.js';
export { decodeText } from './write/text-file.js';
export type { DoctorReport, ToolHost };

// These are loaded on use, so that reading history never pays for them.
export async function doctor(): Promise<DoctorReport> {
  return (await import('./maintenance/doctor.js')).doctor();
}

export async function hostTools(root: string, project: string, options: object): Promise<ToolHost> {
  return (await import('./tools/host.js')).hostTools(root, project, options);
}
