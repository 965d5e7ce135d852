import { isObject } from '../json.js';
import type { CueSet, Op, Rewording } from '../timeline/ops.js';
import type { Timeline } from '../timeline/timeline.js';
import { distinct, type Owner, ownerFor, ownersOfCues, ownersOfSet } from '../words/owners.js';
import type { DraftRecord } from './record.js';

export type ShownAt = (id: string) => Timeline;
export type WordsOp = Extract<Op, { op: 'words' }>;

/** The params of the built-in edits that hold what was said. */
const SPOKEN_PARAMS = new Map([
  ['transcript', ['words']],
  ['captions', ['cues']],
  ['correct', ['from', 'to']],
  ['cutWords', ['phrases']],
]);

export const opsIn = (record: DraftRecord): Op[] => (record.kind === 'edit' ? record.effect.resolved.ops : []);

const isRefusal = ({ kind, type }: DraftRecord) => kind === 'note' && type === 'refusal';

/** Nobody knows what a plugin's edit would have done with the text that it was given. An edit's target is its branch. */
function refusedPluginParams(record: DraftRecord): string[] {
  const { type, branch, target, params } = record.params;
  if (!isRefusal(record) || !String(type).includes('.') || target !== branch || !isObject(params)) return [];
  return Object.keys(params).filter((name) => JSON.stringify(params[name]).includes('"'));
}

/** The names of the params that may hold what was said. Of a plugin's edit that writes words, any may. */
export function spokenParams(record: DraftRecord): string[] {
  const known = SPOKEN_PARAMS.get(String(isRefusal(record) ? record.params.type : record.type));
  if (known || record.kind !== 'edit') return known ?? refusedPluginParams(record);
  const { ops, files = {}, refs = {} } = record.effect.resolved;
  if (!ops.some(({ op }) => op === 'words' || op === 'reword')) return [];
  const names = [...Object.keys(files), ...Object.keys(refs)];
  return Object.keys(record.params).filter((name) => !names.some((given) => given === record.params[name]));
}

/** The cues of an op with the files that they were read from, which format 1 names only in the params. */
export function cueSetOf(op: WordsOp, { kind, params, effect }: DraftRecord): CueSet {
  const source = kind === 'edit' ? effect.resolved.files?.[String(params.source)] : undefined;
  return op.files || !source ? op : { ...op, files: [source] };
}

/** The owners of all the text that a timeline holds. */
export const ownersOfText = ({ words, captions }: Timeline): Owner[] =>
  distinct([...words, ...captions].flatMap(ownersOfSet));

/** The owners of each rewording: those of the cues that it replaces. */
export function ownersOfChanges(changes: readonly Rewording[], parent: Timeline): Owner[][] {
  const words = parent.words.map((set) => ownersOfCues(set, 'words'));
  const sets = { words, captions: parent.captions.map((set) => ownersOfCues(set, 'captions')) };
  return changes.map(({ list, set, index, count }) =>
    distinct(sets[list][set]?.slice(index, index + count).flat() ?? parent.clips.map(ownerOfClip)),
  );
}

const ownerOfClip = ({ media }: Timeline['clips'][number]) => ownerFor(media.sha256);

/** The files whose speech a record may hold. Without `shownAt`, only those of its own cues. */
export function ownersOf(record: DraftRecord, shownAt?: ShownAt): Owner[] {
  const { type, params } = record;
  // A person's note may well quote what is said under it.
  if (record.kind === 'note' && record.effect.about) return distinct(record.effect.about.map(ownerFor));
  const parent = shownAt && record.parent;
  const owners = opsIn(record).flatMap((op) => {
    if (op.op === 'words') return ownersOfSet(cueSetOf(op, record));
    return op.op === 'reword' && parent ? ownersOfChanges(op.changes, shownAt(parent)).flat() : [];
  });
  if (parent && record.kind === 'edit' && type === 'cutWords') owners.push(...ownersOfText(shownAt(parent)));
  // A refused edit was never tied to any material, so it goes with all that its branch holds.
  const refused = isRefusal(record) ? String(params.type).split(', ') : [];
  if (parent && (refused.some((name) => SPOKEN_PARAMS.has(name)) || refusedPluginParams(record).length > 0))
    owners.push(...ownersOfText(shownAt(parent)), ...distinct(shownAt(parent).clips.map(ownerOfClip)));
  return distinct(owners);
}
