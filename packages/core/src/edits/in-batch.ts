import { CutlogError } from '../errors.js';

/** Says which edit of a batch an error is about. */
export function inBatch(error: unknown, index: number, count: number): unknown {
  if (count === 1 || !(error instanceof CutlogError)) return error;
  const { code, message, hint, retry, details } = error;
  return new CutlogError(code, `edits[${index}]: ${message}`, { hint, retry, details: { ...details, index } });
}
