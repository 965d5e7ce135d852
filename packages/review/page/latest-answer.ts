import { useRef } from 'preact/hooks';
import type { ResultOf } from '../src/calls.js';
import { type Failure, useAnswer } from './api.js';

const SETTLE_MS = 30;

/**
 * What a call says of a record. The last result stays until the next has come, so that a list keeps its scroll and
 * its focus while the agent edits. `record` is the one that the result speaks of.
 */
export function useLatestAnswer<Name extends 'paragraphs' | 'notes'>(
  call: Name,
  ref: string | null,
  round: string,
): { result?: ResultOf<Name>; record?: string; error?: Failure } {
  const { result, error } = useAnswer(ref ? { call, params: { ref } } : null, { round, delay: SETTLE_MS });
  const last = useRef<{ result?: ResultOf<Name>; record?: string }>({});
  if (result !== undefined && ref) last.current = { result, record: ref };
  return { ...last.current, error };
}
