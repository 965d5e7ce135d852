export type {
  Action,
  ActionRecord,
  Change,
  EditRecord,
  ErrorCode,
  Facts,
  LogRecord,
  Material,
  Op,
  Parent,
  PointerRecord,
  Policy,
  Span,
  Time,
  Why,
} from '#core';
export { box, CutlogError, file, range, time } from '#core';
export type { Progress } from '#render';
export { defineAction } from './actions/user.js';
export type { ActionContext, UserAction } from './api/actions.js';
export type { Branch, EditInput, EditParams } from './api/branch.js';
export type { Check } from './api/checks.js';
export type { Hooks } from './api/hooks.js';
export type { Passes, Project } from './api/project.js';
export type { Analysis, Applied, Blame, Diff, Render, Written } from './api/results.js';
export { openProject } from './open.js';
export type { FarmOptions, ProjectOptions, WriteOptions } from './options.js';
export { defineEdit, type UserEdit } from './plugins.js';
