import type { Side } from './player/pairing.js';

/** A record to show, perhaps against another, and perhaps at a time. */
export interface View {
  record: string;
  against?: string | undefined;
  /** Seconds on the timeline of `side`. */
  time?: number | undefined;
  /** By default 'b', the record itself. Only side 'a', the one that it is against, has what was cut. */
  side?: Side | undefined;
}

/** Enough to tell a frame from the one before it. */
const TIME_DIGITS = 4;

/** The fragment of the address that leads back to a view. */
export function fragmentOf({ record, against, time = 0, side }: View): string {
  const params = new URLSearchParams({ record });
  if (against) params.set('against', against);
  if (against && side === 'a') params.set('side', side);
  if (time > 0) params.set('t', String(Number(time.toFixed(TIME_DIGITS))));
  return `#${params}`;
}

/** The view that a fragment names, without any part that makes no sense in this project. */
export function viewIn(fragment: string, records: { has(id: string): boolean }): View | undefined {
  const params = new URLSearchParams(fragment.slice(1));
  const [record, against] = [params.get('record'), params.get('against')].map((id) =>
    id && records.has(id) ? id : undefined,
  );
  if (!record) return undefined;
  const time = Number(params.get('t'));
  const side = against && params.get('side') === 'a' ? 'a' : 'b';
  return { record, against, side, time: Number.isFinite(time) && time > 0 ? time : 0 };
}
