import type { EditCatalogue } from '#core';
import { actions, compensate } from '../actions/compensate.js';
import { exportFile } from '../actions/export.js';
import type { Call } from './define.js';
import { apply, editCall } from './edit.js';
import { diff, log, show } from './history.js';
import { facts, locate, timeline } from './inspect.js';
import { redo, revertTo, undo } from './move.js';
import { branches, fork, head, label, labels } from './names.js';
import { frame, render } from './render.js';
import { analyze, compare, sheet, waveform } from './seeing.js';
import { gc, verify } from './upkeep.js';

/** Every call but the edits, in the order of the help and the reference. */
export const CALLS = {
  apply,
  log,
  show,
  diff,
  undo,
  redo,
  revertTo,
  fork,
  label,
  head,
  branches,
  labels,
  facts,
  timeline,
  locate,
  render,
  frame,
  sheet,
  waveform,
  analyze,
  compare,
  export: exportFile,
  compensate,
  actions,
  verify,
  gc,
};

export function allCalls(edits: EditCatalogue): Call[] {
  return [...edits.all.map(editCall), ...Object.values(CALLS)];
}
