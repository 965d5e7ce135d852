// What users import from `cutlog`: the names that the docs use, and the types of what those take and return.
export { z } from 'zod';
export type {
  Action,
  ActionRecord,
  Change,
  EditRecord,
  ErrorCode,
  Facts,
  LogRecord,
  Note,
  Op,
  Parent,
  PointerRecord,
  Policy,
  Time,
  Why,
} from '#core';
export { box, CutlogError, file, range, time } from '#core';
export type { Progress } from '#render';
export { defineAction } from './actions/user.js';
export { defineEdit } from './project/plugins.js';
export { openProject } from './session/open.js';
export type { EditInput, EditParams } from './types/edits.js';
export type { Hooks } from './types/hooks.js';
export type { WriteOptions } from './types/options.js';
export type { ActionContext, UserAction, UserEdit } from './types/plugins.js';
export type { Branch, Check, Passes, Project } from './types/project.js';
export type { FarmOptions, ProjectOptions } from './types/project-options.js';
export type { Analysis, Applied, Blame, Diff, Render, Written } from './types/results.js';
