import type { EditCatalogue } from '#core';
import { exportAction } from '../actions/export.js';
import { purgeAction } from '../actions/purge.js';
import { uploadAction } from '../actions/upload.js';
import { act, actionCall, actions, catalogue, compensate, drift, saga } from './actions.js';
import type { Call } from './define.js';
import { apply, editCall } from './edit.js';
import { diff, log, recipe, show } from './history.js';
import { facts, locate, timeline, words } from './inspect.js';
import { gc, verify } from './maintenance.js';
import { redo, revertTo, undo } from './move.js';
import { branches, fork, head, label, labels } from './names.js';
import { acceptNote, note, notes, reopenNote, resolveNote } from './notes.js';
import { approve, deny, getPolicy, halt, resume, setPolicy, settle } from './oversight.js';
import { preflight } from './preflight.js';
import { analyze, compare, sheet, waveform } from './preview.js';
import { frame, render } from './render.js';
import { amend, drop, merge, move, pick, relink } from './rewrite.js';
import { bisect, blame } from './search.js';
import { status } from './status.js';

/** Every call but the edits, in the order of the help and the reference. */
export const CALLS = {
  apply,
  log,
  show,
  diff,
  undo,
  redo,
  revertTo,
  drop,
  amend,
  move,
  pick,
  merge,
  relink,
  recipe,
  blame,
  bisect,
  fork,
  label,
  head,
  branches,
  labels,
  facts,
  timeline,
  locate,
  words,
  render,
  frame,
  sheet,
  waveform,
  analyze,
  compare,
  export: actionCall(exportAction),
  upload: actionCall(uploadAction),
  purge: actionCall(purgeAction),
  act,
  saga,
  compensate,
  preflight,
  actions,
  drift,
  catalogue,
  status,
  note,
  notes,
  resolveNote,
  acceptNote,
  reopenNote,
  approve,
  deny,
  settle,
  setPolicy,
  policy: getPolicy,
  halt,
  resume,
  verify,
  gc,
};

/** The calls that only read the log, move in it or halt it. They work in a session that has not loaded the edits. */
export const HISTORY_CALLS: readonly Call[] = [
  ...[log, show, diff, blame, head, branches, labels, facts, timeline, locate, words, actions, getPolicy],
  ...[undo, redo, revertTo, fork, label, halt, resume],
  ...[status, note, notes, resolveNote, acceptNote, reopenNote],
];

export function allCalls(edits: EditCatalogue): Call[] {
  return [...edits.all.map(editCall), ...Object.values(CALLS)];
}
