// Every public name, flag and result field, each as one line of text. It reads the built package.
import * as cutlog from 'cutlog';
import * as tools from 'cutlog/tools';
import { commonOptions } from '../packages/cli/dist/common.js';
import { choicesOf, syntaxOf } from '../packages/cli/dist/syntax.js';
import { Parent } from '../packages/core/dist/edits/parent.js';
import { RETRY } from '../packages/core/dist/errors.js';
import { allCalls, EditCatalogue } from '../packages/sdk/dist/index.js';

/** Their keys are the caller's own, or private to the log. */
const OPAQUE = ['params', 'ops', 'files', 'refs', 'copies', 'tools'];

function fieldsOf(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [];
  // A record's fields are the same whichever call gives it.
  const owner = 'seq' in value && 'effect' in value ? `${value.kind} record` : path;
  return Object.entries(value).flatMap(([name, inner]) => [
    `result ${owner}.${name}`,
    ...(OPAQUE.includes(name) ? [] : fieldsOf(inner, `${owner}.${name}`)),
  ]);
}

function namesOfCall(call) {
  const { name, fields } = syntaxOf(call);
  return [
    `method ${call.scope}.${call.name}`,
    ...(call.positional ?? []).map((param, index) => `argument ${call.name} ${index + 1} ${param}`),
    ...fields.flatMap(({ param, flag, schema }) => [
      `param ${call.name}.${param}`,
      ...choicesOf(schema).map((choice) => `choice ${call.name}.${param} ${choice}`),
      `flag ${name} ${flag}`,
    ]),
  ];
}

/** `results` are those of `useEverything`, and `project` is open. */
export function surfaceOf(project, results) {
  const names = [
    ...Object.keys(cutlog).map((name) => `export cutlog ${name}`),
    ...Object.keys(tools).map((name) => `export cutlog/tools ${name}`),
    ...Object.getOwnPropertyNames(Parent.prototype).map((name) => `member parent.${name}`),
    ...Object.keys(RETRY).map((code) => `error ${code}`),
    ...commonOptions().map(({ long }) => `flag ${long}`),
    ...allCalls(new EditCatalogue()).flatMap(namesOfCall),
    ...tools
      .createTools(project)
      .flatMap(({ name, inputSchema }) => [
        `tool ${name}`,
        ...Object.keys(inputSchema.properties).map((param) => `tool ${name}.${param}`),
      ]),
    ...Object.entries(results).flatMap(([call, all]) => all.flatMap((result) => fieldsOf(result, call))),
  ];
  return [...new Set(names)].sort();
}
