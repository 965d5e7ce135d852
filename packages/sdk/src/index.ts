// For the command line and the other translators. What users import is in public.ts.
export {
  definitionOf,
  didYouMean,
  EditCatalogue,
  formatDuration,
  formatTime,
  isObject,
  plural,
  quote,
  roleOf,
  type Schema,
  unwrap,
} from '#core';
export { explain, projectExists } from '#store';
export type { Named, Verdict } from './api/results.js';
export type { Call } from './calls/define.js';
export { allCalls, CALLS } from './calls/index.js';
export { projectHandle } from './handles.js';
export * from './public.js';
export { type Invocation, Session } from './session.js';
