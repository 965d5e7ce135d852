import { useRef } from 'preact/hooks';
import type { OpenAction, Pairing, RecordSummary } from '#sdk';
import { useAnswer } from '../api.js';

const SETTLE_MS = 30;

/** While only the other side changes, the last pairing is kept, so that the step's own player stays loaded. */
export function usePairing(
  { shows, from }: RecordSummary,
  baseline: RecordSummary | undefined,
  format: OpenAction['media'],
) {
  const params = { a: baseline?.shows ?? from ?? undefined, b: shows, format };
  const { result, error } = useAnswer(shows ? { call: 'pairing', params } : null, { delay: SETTLE_MS });
  const last = useRef<{ pairing?: Pairing; comparing: boolean; format?: typeof format }>({ comparing: false });
  const keepsLast = !result && !error && last.current.pairing?.b.id === shows && last.current.format === format;
  if (!keepsLast) last.current = { pairing: result, comparing: Boolean(baseline?.shows), format };
  return { ...last.current, error, stale: keepsLast };
}
