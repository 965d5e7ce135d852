import { isObject } from '../json.js';
import type { Cue, Op, Rewording } from '../timeline/ops.js';
import { distinct, type Owner, ownersOfCues } from '../words/owners.js';
import { isAboutNote } from './notes.js';
import type { DraftRecord } from './record.js';
import { cueSetOf, opsIn, ownersOfChanges, type ShownAt, spokenParams } from './speech.js';

type Path = readonly string[];

/** What goes with a cue's text: a speaker is a name, and emphasis gives away the lengths of words. */
type Details = Pick<Cue, 'speaker' | 'emphasis'>;

/** Text that is kept apart from its record, so that a purge can take it. */
export interface Erasable {
  /** By the index of an op: which of its cues or changes, the text of each, and by their index what goes with it. */
  texts: Record<number, { at: number[]; text: string[]; details?: Record<number, Details> }>;
  fields: [Path, unknown][];
}

export interface Split {
  /** The record as it reads once every part is gone. */
  bare: DraftRecord;
  /** A part goes when any of its owners is purged. */
  parts: { owners: Owner[]; part: Erasable }[];
}

/** What a record shares with the others of its call. */
export interface WriteContext {
  /** Of all that the call holds. Its digest and its reason may give any of that away. */
  owners: Owner[];
  /** For an `amend`, the edit whose params it changed. */
  first: DraftRecord;
  shownAt?: ShownAt;
}

function holderOf(record: DraftRecord, path: Path): Record<string, unknown> {
  const holder = path
    .slice(0, -1)
    .reduce<unknown>((outer, name) => (isObject(outer) ? outer[name] : undefined), record);
  return isObject(holder) ? holder : {};
}

/** Takes a field out. A list is left empty, so that an `amend` is refused until it is given again. */
function take(record: DraftRecord, path: Path, blank?: unknown): Erasable['fields'] {
  const [holder, name = ''] = [holderOf(record, path), path.at(-1)];
  const value = holder[name];
  if (value === undefined || value === null || (Array.isArray(value) && value.length === 0)) return [];
  holder[name] = blank ?? (Array.isArray(value) ? [] : undefined);
  return [[path, value]];
}

/** Takes out all that may quote or give away speech, other than the cues themselves. */
function takeFields(record: DraftRecord, first: DraftRecord): Erasable['fields'] {
  const params = (path: Path, of: DraftRecord) => spokenParams(of).flatMap((name) => take(record, [...path, name]));
  const fields = [
    ...take(record, ['request'], ''),
    ...take(record, ['why', 'reason']),
    ...take(record, ['why', 'prompt']),
    ...take(record, ['effect', 'warnings']),
  ];
  if (isAboutNote(record)) {
    const quoted = record.params.text === undefined ? [] : take(record, ['effect', 'summary'], 'its text was purged');
    return [...fields, ...quoted, ...take(record, ['params', 'text'], '')];
  }
  if (record.kind === 'pointer') return [...fields, ...params(['params', 'params'], first)];
  if (record.kind === 'edit') {
    const measured = ['effect', 'resolved', 'measured'];
    const writesWords = opsIn(record).some(({ op }) => op === 'words');
    return [...fields, ...params(['params'], record), ...take(record, writesWords ? measured : [...measured, 'words'])];
  }
  return [
    ...fields,
    ...params(['params', 'params'], record),
    ...take(record, ['effect', 'summary'], `refused ${record.params.type}`),
    ...take(record, ['effect', 'error', 'message'], ''),
    ...take(record, ['effect', 'error', 'details']),
  ];
}

const itemsOf = (op: Op | undefined): (Cue | Rewording)[] =>
  op?.op === 'words' ? op.cues : op?.op === 'reword' ? op.changes : [];

/** Splits what was said from a record, in one part for each set of owners. The record is left as it is. */
export function splitSpeech(record: DraftRecord, { owners, first, shownAt }: WriteContext): Split {
  if (owners.length === 0) return { bare: record, parts: [] };
  const bare = JSON.parse(JSON.stringify(record)) as DraftRecord;
  const parts = new Map<string, Split['parts'][number]>();
  const partFor = (given: Owner[]) => {
    const found = parts.get(given.join()) ?? { owners: distinct(given), part: { texts: {}, fields: [] } };
    parts.set(given.join(), found);
    return found.part;
  };

  // What a correction looked for is said in each source that it changed, so it lasts as long as any of them.
  const isCorrection = bare.kind === 'edit' && bare.type === 'correct';
  const phrases = isCorrection ? spokenParams(bare).flatMap((name) => take(bare, ['params', name])) : [];
  for (const [number, op] of opsIn(bare).entries()) {
    const each =
      op.op === 'words'
        ? ownersOfCues(cueSetOf(op, bare), op.list)
        : op.op === 'reword' && shownAt && bare.parent
          ? ownersOfChanges(op.changes, shownAt(bare.parent))
          : [];
    for (const [index, item] of itemsOf(op).entries()) {
      const part = partFor(each[index] ?? owners);
      if (isCorrection) part.fields = [...phrases];
      if (item.text.trim() === '') continue;
      part.texts[number] ??= { at: [], text: [] };
      part.texts[number].at.push(index);
      part.texts[number].text.push(item.text);
      item.text = '';
      const { speaker, emphasis } = item as Details;
      if (speaker || emphasis) {
        part.texts[number].details ??= {};
        part.texts[number].details[index] = { ...(speaker && { speaker }), ...(emphasis && { emphasis }) };
        delete (item as Details).speaker;
        delete item.emphasis;
      }
      if ('count' in item) item.erased = true;
    }
  }
  partFor(owners).fields.push(...takeFields(bare, first));
  const isEmpty = ({ texts, fields }: Erasable) => fields.length + Object.keys(texts).length === 0;
  return { bare, parts: [...parts.values()].filter(({ part }) => !isEmpty(part)) };
}

/** Puts a part back into its record, in place. */
export function restoreSpeech(record: DraftRecord, { texts, fields }: Erasable): void {
  for (const [path, value] of fields) holderOf(record, path)[path.at(-1) ?? ''] = value;
  for (const [number, { at, text, details }] of Object.entries(texts)) {
    const items = itemsOf(opsIn(record)[Number(number)]);
    for (const [place, index] of at.entries()) {
      const item = items[index] as Cue | Rewording;
      item.text = text[place] as string;
      Object.assign(item, details?.[index]);
      if ('erased' in item) delete item.erased;
    }
  }
}
