import {
  type ActionEffect,
  type ActionRecord,
  type CaptionFormat,
  FORMATS,
  type Format,
  isCaptionFormat,
  type JsonObject,
  type LogRecord,
  type Status,
  startsAnew,
  stateOf,
} from '#core';
import type { ActionState, Store } from '#store';
import { fileNameOf } from '../actions/purge-scope.js';
import { settleInterrupted } from '../actions/recovery.js';
import { MEDIA_TYPES } from '../export/content.js';
import { currentHalt } from '../gate/current-policy.js';
import type { CallContext } from '../project/context.js';
import type { Named } from '../types/results.js';

const RECORDS_PER_PAGE = 2500;
const UNFINISHED: readonly Status[] = ['pending', 'approved', 'started', 'unknown', 'denied'];

/** A record without its params and ops, which may be large. */
export interface RecordSummary extends Pick<LogRecord, 'id' | 'kind' | 'type' | 'branch' | 'actor' | 'createdAt'> {
  summary: string;
  reason?: string;
  /** The edit that the record leads to, and the edit that it starts from. */
  shows: string | null;
  from: string | null;
  /** For a merge: the last record of the other side. */
  merged?: string;
  /** For a label: the name or id by which its edit was given. */
  via?: string;
  /** For a person's note: what it says. */
  text?: string;
  /** For a record that follows up a person's note: that note. */
  note?: string;
  /** The action of which it is one step, as that stood then. */
  action?: Pick<ActionEffect, 'status' | 'target'> & { id: string };
}

/** An action that a person can decide on, or has seen waiting. */
export interface OpenAction extends RecordSummary {
  params: JsonObject;
  method?: string;
  /** For a purge: the name of the file that goes. */
  file?: string;
  /** What was put to the person, which never changes, and how the action stands now. */
  asked: ActionEffect;
  effect: ActionEffect;
  /** The format of its content, if that is media or subtitles. */
  media?: Format;
  subtitles?: CaptionFormat;
  /** Whether its content is sound alone. */
  sound: boolean;
}

export interface Overview {
  /** The last record listed, and whether others follow it. */
  seq: number;
  more: boolean;
  steps: RecordSummary[];
  branches: Named[];
  labels: Named[];
  /** Those that are unfinished or denied, and those that the listed records have finished. Oldest first. */
  actions: OpenAction[];
  halt: string | null;
  /** Changes when a purge, or an import after one, changes what can be rendered. */
  mediaVersion: string;
}

function originOf(record: LogRecord): string | null {
  if (record.kind === 'edit') return startsAnew(record) ? null : record.parent;
  return record.kind === 'pointer' && record.type !== 'label' ? record.effect.from : null;
}

function summaryOf(record: LogRecord): RecordSummary {
  const { id, kind, type, branch, actor, createdAt, effect, why } = record;
  const place = { shows: stateOf(record), from: originOf(record) };
  const step: RecordSummary = {
    id,
    kind,
    type,
    branch,
    actor,
    createdAt,
    summary: effect.summary,
    reason: why?.reason,
    ...place,
  };
  if (record.kind === 'action')
    step.action = { id: record.effect.action, status: record.effect.status, target: record.effect.target };
  if (record.kind === 'pointer' && record.effect.merged) step.merged = record.effect.merged;
  if (record.kind === 'note') step.note = record.effect.note;
  if (type === 'note' && record.params.text) step.text = String(record.params.text);
  if (type === 'label') step.via = String(record.params.ref).replace(/~.*/, '');
  return step;
}

function openAction(store: Store, { id, first, latest }: ActionState): OpenAction {
  const { views, log } = store;
  const record = log.get<ActionRecord>(first);
  const { type, params, effect: asked } = record;
  // A hash tells a person nothing, so a purge shows the first edit that read its source.
  const [reader] = type === 'purge' ? views.recordIds({ sha256: asked.target, limit: 1 }) : [];
  return {
    ...summaryOf(record),
    id,
    shows: reader ?? record.parent,
    params,
    method: type === 'upload' ? String(params.method ?? 'PUT') : undefined,
    file: type === 'purge' ? fileNameOf(store, asked.target) : undefined,
    asked,
    effect: log.get<ActionRecord>(latest).effect,
    sound: MEDIA_TYPES[asked.format ?? '']?.startsWith('audio/') ?? false,
    media: FORMATS.find((format) => format === asked.format),
    subtitles: isCaptionFormat(asked.format) ? asked.format : undefined,
  };
}

function openActions(store: Store, news: readonly LogRecord[]): OpenAction[] {
  const changed = news.flatMap(
    (record) => (record.kind === 'action' && store.views.action(record.effect.action)) || [],
  );
  const states = [...UNFINISHED.flatMap((status) => store.views.actions({ status })), ...changed];
  return [...new Map(states.map((state) => [state.id, state])).values()]
    .map((state) => openAction(store, state))
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

export async function readOverview(
  { afterSeq }: { afterSeq?: number },
  context: CallContext,
): Promise<Overview | null> {
  await settleInterrupted(context);
  const { store } = context.project;
  const { log, views } = store;
  if (log.end.seq === afterSeq) return null;
  const records = views.recordIds({ afterSeq, limit: RECORDS_PER_PAGE }).map((id) => log.get(id));
  const [seq, names] = [records.at(-1)?.seq ?? afterSeq ?? 0, views.names()];
  const latest = (type: string) => views.recordIds({ type, newestFirst: true, limit: 1 });
  const purges = latest('purge');
  return {
    seq,
    more: seq < log.end.seq,
    steps: records.map(summaryOf),
    branches: names.filter(({ kind }) => kind === 'branch'),
    labels: names.filter(({ kind }) => kind === 'label'),
    actions: openActions(store, afterSeq === undefined ? [] : records),
    halt: currentHalt(store)?.message ?? null,
    mediaVersion: [purges, purges.length > 0 ? latest('import') : []].join(),
  };
}
