import { z } from 'zod';
import { isObject, type LogRecord } from '#core';

const MAX_ITEMS = 8;
export const MAX_RECORDS = 20;
const LONGEST_TEXT = 400;
const PAGE_BYTES = 8000;

export const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

export function oneLine(text: string, longest = LONGEST_TEXT): string {
  const line = text.replace(/\s+/g, ' ');
  return line.length > longest ? `${[...line.slice(0, longest)].slice(0, -1).join('')}…` : line;
}

function shortenValue(value: unknown, most: number): unknown {
  if (typeof value === 'string') return value.length > LONGEST_TEXT ? oneLine(value) : value;
  if (Array.isArray(value)) return value.slice(0, most).map((item) => shortenValue(item, most));
  return isObject(value) ? shorten(value, most) : value;
}

/** Cuts long lists and texts short. `totals` gives the true length of each list that was cut. */
export function shorten(value: object, most = MAX_ITEMS): Record<string, unknown> {
  const fields = Object.entries(value);
  const cut = fields.flatMap(([name, item]) =>
    Array.isArray(item) && item.length > most ? [[name, item.length]] : [],
  );
  return {
    ...Object.fromEntries(fields.slice(0, most * 5).map(([name, item]) => [name, shortenValue(item, most)])),
    ...(cut.length > 0 && { totals: Object.fromEntries(cut) }),
  };
}

export const paging = {
  offset: z.int().min(0).optional().describe("A result's `next`"),
  limit: z.int().min(1).optional(),
};

export interface Page {
  offset?: number;
  limit?: number;
}

/** The same stretch of each list, as long as fits a page. `next` is the offset of what follows. */
export function paged(lists: Record<string, readonly unknown[]>, { offset = 0, limit = Infinity }: Page) {
  const all = Object.entries(lists);
  const longest = Math.max(0, ...all.map(([, list]) => list.length));
  let end = offset;
  for (let bytes = 0; end < Math.min(longest, offset + limit) && bytes < PAGE_BYTES; end++) {
    bytes += bytesOf(all.flatMap(([, list]) => list.slice(end, end + 1)));
  }
  const isWhole = offset === 0 && end >= longest;
  return {
    ...Object.fromEntries(all.map(([name, list]) => [name, list.slice(offset, end)])),
    ...(!isWhole && { totals: Object.fromEntries(all.map(([name, list]) => [name, list.length])) }),
    ...(end < longest && { next: end }),
  };
}

/** An object with its lists paged together. */
export function withPagedLists(value: object, page: Page): Record<string, unknown> {
  const lists = Object.entries(value).filter(([name, item]) => Array.isArray(item) && name !== 'changed');
  return { ...value, ...paged(Object.fromEntries(lists), page) };
}

/** A record in brief: its id, type and summary. */
export function brief({ id, type, effect }: LogRecord, longest?: number) {
  return { id, type, effect: { summary: oneLine(effect.summary, longest) } };
}

export function briefWithAuthor(record: LogRecord, longest?: number) {
  const { branch, actor, why } = record;
  return {
    ...brief(record, longest),
    branch,
    actor,
    ...(why?.reason && { why: { reason: oneLine(why.reason, longest) } }),
  };
}

/** An effect without what only the renderer and the audit need. */
export function plainEffect(effect: object): Record<string, unknown> {
  const hidden = ['resolved', 'reads', 'tools'];
  return Object.fromEntries(Object.entries(effect).filter(([name]) => !hidden.includes(name)));
}
