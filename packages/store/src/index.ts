export { changed, type Staged, sweepStaging } from './blobs/blobs.js';
export { causeOf, codeOf, explain } from './errors.js';
export { clone, discard, freeBytes, hashFile, hashText, makeFolder, SHA256, syncFile, syncFolder } from './files.js';
export { isOwnPath } from './layout.js';
export type { Problem } from './problem.js';
export type { ActionState, KeyScope, Name } from './projections/views.js';
export { examineSqlite } from './sqlite/examine.js';
export { projectExists, Store, sourcesIn } from './store.js';
