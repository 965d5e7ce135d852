import { type BulkOutcome, CALLS, type Call, isObject, type Named, plural, type Render } from '#sdk';
import type { Report } from '../status.js';
import { paint, printable } from '../terminal.js';
import { ACTION_PRINTERS } from './actions.js';
import { blameLines } from './blame.js';
import { diffLines } from './diff.js';
import { errorLines } from './error.js';
import { genericLines } from './generic.js';
import { bytesText, factsText, indent, spanText, table } from './layout.js';
import { logLines } from './log.js';
import { noteLines, statusLines } from './notes.js';
import { appliedLines, isRecord, recordLines, workLines, writtenLines } from './record.js';
import { locateLines, timelineLines } from './timeline.js';

type Params = Record<string, unknown>;
type Invoke = <Result>(call: Call<Result>, params?: object) => Promise<Result>;
type Text = Pick<Report, 'lines' | 'remarks'>;
type Printer<Result> = (result: Result, params: Params, invoke: Invoke) => string[] | Promise<string[]>;
type Printers = { [Name in keyof typeof CALLS]?: Printer<Awaited<ReturnType<(typeof CALLS)[Name]['run']>>> };

const namedLines: Printer<Named[]> = async (names, _, invoke) => {
  const rows = names.map(async ({ name, head, last }) => {
    const facts = await invoke(CALLS.facts, { ref: head });
    return [paint.cyan(name), paint.yellow(head), last, factsText(facts)];
  });
  return names.length === 0 ? ['none'] : table([['name', 'head', 'last'].map(paint.dim), ...(await Promise.all(rows))]);
};

/** A call that is not here is printed by the shape of its result. */
const PRINTERS: Printers = {
  ...ACTION_PRINTERS,
  apply: appliedLines,
  log: async (records, _, invoke) =>
    logLines(records, [...(await invoke(CALLS.branches)), ...(await invoke(CALLS.labels))]),
  async diff(diff, { a, b }, invoke) {
    const side = async (ref: unknown) => ({ name: String(ref), ...(await invoke(CALLS.timeline, { ref })) });
    return diffLines(diff, await side(a), await side(b));
  },
  branches: namedLines,
  labels: namedLines,
  facts: (facts) => [factsText(facts)],
  timeline: timelineLines,
  locate: locateLines,
  words(words) {
    if (words.length === 0) return ['none'];
    const hasSpeakers = words.some(({ speaker }) => speaker);
    return table(
      words.map(({ start, end, text, speaker = '', estimated }) => [
        `${estimated ? 'about ' : ''}${spanText(start, end)}`,
        ...(hasSpeakers ? [speaker] : []),
        text,
      ]),
    );
  },
  recipe: (edits) => JSON.stringify(edits, null, 2).split('\n'),
  blame: blameLines,
  notes: noteLines,
  status: statusLines,
  bisect: (record) => (record ? ['The first edit that fails:', ...recordLines(record)] : ['It passes the check']),
  render: ({ path }) => [path],
  verify: ({ ok, problems, records, lastHash }) =>
    ok
      ? [`${paint.green('ok')}: ${plural(records, 'record')}${lastHash ? `, last hash ${lastHash}` : ''}`]
      : [paint.red(`${plural(problems.length, 'problem')}:`), ...indent(problems.map(({ message }) => message))],
  gc: ({ freedBytes }) => [`Freed ${bytesText(freedBytes)}`],
};

function byShape({ writes }: Call, result: unknown): string[] {
  if (isRecord(result)) return writes ? writtenLines(result) : recordLines(result);
  // A path alone, so that it can be handed to a viewer.
  if (isObject(result) && Object.keys(result).join() === 'path') return [String(result.path)];
  return genericLines(result);
}

const warningLines = (warnings: unknown): string[] =>
  Array.isArray(warnings) ? warnings.map((warning) => `${paint.yellow('warning')}: ${warning}`) : [];

function remarksOn({ name, writes }: Call, result: unknown): string[] {
  if (name === CALLS.render.name) {
    const { facts, bytes, stats, warnings } = result as Render;
    return [...workLines(`${factsText(facts)}; ${bytesText(bytes)}`, stats), ...warningLines(warnings)];
  }
  return writes && isObject(result) && isObject(result.effect) ? warningLines(result.effect.warnings) : [];
}

export async function describe(call: Call, params: Params, result: unknown, invoke: Invoke): Promise<Text> {
  const safe = printable(result);
  const printer = PRINTERS[call.name as keyof Printers] as Printer<unknown> | undefined;
  return {
    lines: (await printer?.(safe, printable(params), invoke)) ?? byShape(call, safe),
    remarks: remarksOn(call, safe),
  };
}

export async function describeMany(call: Call, jobs: { params: Params }[], outcomes: BulkOutcome[], invoke: Invoke) {
  const text: Required<Text> = { lines: [], remarks: [] };
  for (const [index, { branch, file, result, error }] of outcomes.entries()) {
    // After Ctrl-C, the count below covers those that never began.
    if (error && error.code !== 'ABORTED') text.remarks.push(...errorLines(error, file ?? branch));
    if (error) continue;
    const { lines, remarks = [] } = await describe(call, jobs[index]?.params ?? {}, result, invoke);
    const heading = `${paint.cyan(printable(branch))}:`;
    const headed = lines.length === 1 ? [`${heading} ${lines[0]}`] : [heading, ...indent(lines)];
    text.lines = text.lines.concat(isRecord(result) ? lines : headed);
    text.remarks.push(...remarks.map((remark) => `${heading} ${remark}`));
  }
  const codes = outcomes.flatMap(({ error }) => error?.code ?? []);
  const how = codes.includes('ABORTED') ? 'aborted or failed' : 'failed';
  if (codes.length > 0) text.remarks.push(`${outcomes.length - codes.length} done, ${codes.length} ${how}`);
  return text;
}
