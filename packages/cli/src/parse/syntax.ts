import { type Call, definitionOf, isObject, roleOf, type Schema, unwrap, z } from '#sdk';
import { DEFAULT_BRANCH } from '../flags.js';

/**
 * How a param is typed. A `list` has items that can be typed as words; `data` needs JSON, inline or in a file;
 * a `choice` may be either.
 */
export type Form = 'text' | 'switch' | 'choice' | 'file' | 'list' | 'data';

export interface Field {
  param: string;
  flag: string;
  /** A flag that gives one item, and may be repeated. */
  single?: string;
  form: Form;
  schema: Schema;
  description: string;
  required: boolean;
}

/** A call as a command. Everything here follows from the call's declaration. */
export interface Syntax {
  call: Call;
  name: string;
  fields: Field[];
  /** The fields that may be given without their flag, in order. */
  positional: Field[];
  /** The field that `--branch` fills in. */
  follower?: Field;
}

export const kebab = (name: string) => name.replace(/([a-z\d])([A-Z])/g, '$1-$2').toLowerCase();

const SINGLES = new Map([
  ['headers', '--header <name:value>'],
  ['checks', '--check <name>'],
]);

/** Whether a word is a file that holds all of the call's params. */
export const takesDocument = ({ call }: Syntax) => call.name === 'setPolicy';

const STRUCTURED = ['array', 'object', 'record', 'tuple', 'unknown', 'any'];

function formOf(schema: Schema): Form {
  const [definition, role] = [definitionOf(unwrap(schema)), roleOf(schema)];
  if (role) return role === 'file' ? 'file' : 'text';
  if (definition.type === 'boolean') return 'switch';
  if (definition.type === 'union') return 'choice';
  if (definition.type === 'array' && formOf(definition.element) !== 'data') return 'list';
  return STRUCTURED.includes(definition.type) ? 'data' : 'text';
}

export function choicesOf(schema: Schema): unknown[] {
  const definition = definitionOf(unwrap(schema));
  if (definition.type === 'enum') return Object.values(definition.entries);
  return definition.type === 'literal' ? [...definition.values] : [];
}

export function defaultOf(schema: Schema): unknown {
  const definition = definitionOf(schema);
  return definition.type === 'default' ? definition.defaultValue : undefined;
}

export function fieldsOf({ params }: Call): Field[] {
  return Object.entries<Schema>(params.shape).map(([param, schema]) => ({
    param,
    flag: `--${kebab(param)}`,
    single: SINGLES.get(param),
    form: formOf(schema),
    schema,
    description: (z.globalRegistry.get(schema) ?? z.globalRegistry.get(unwrap(schema)))?.description ?? '',
    required: schema._zod.optin === undefined,
  }));
}

export function syntaxOf(call: Call): Syntax {
  const fields = fieldsOf(call);
  const follows = ({ param, schema }: Field) =>
    param === (call.branchParam ?? 'ref') || defaultOf(schema) === DEFAULT_BRANCH;
  const follower = call.scope === 'project' ? fields.find(follows) : undefined;
  const declared = (call.positional ?? []).flatMap((name) => fields.filter(({ param }) => param === name));
  // The ref is usually left out, so it cannot stand before a word that is not.
  const words = declared[0] === follower ? declared.slice(1) : declared;
  const positional = words.length === 0 && follower ? [follower] : words;
  return { call, name: kebab(call.name), fields, positional, follower };
}

export const isNeeded = (field: Field, { follower }: Syntax) => field.required && field !== follower;

export function usageOf(syntax: Syntax): string {
  if (takesDocument(syntax)) return '[file|-]';
  const words = syntax.positional.map((field) => {
    const word = field.form === 'data' ? 'file|-' : kebab(field.param) + (field.form === 'list' ? '...' : '');
    return isNeeded(field, syntax) ? `<${word}>` : `[${word}]`;
  });
  return words.join(' ');
}

function shellWord(value: unknown): string {
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  return /^[\w./:=,@%+-][\w./:=,@%+~-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function wordsOf({ form }: Field, value: unknown): string[] {
  if (form !== 'list' || !Array.isArray(value)) return [shellWord(value)];
  return value.map((item) => shellWord(isObject(item) ? `${item.start ?? ''}..${item.end ?? ''}` : item));
}

/** The call's example, as it is typed. */
export function exampleOf({ call, name, fields, positional, follower }: Syntax): string {
  const example: Record<string, unknown> = call.example ?? {};
  const shown = (field: Field) => {
    const value = example[field.param];
    return value !== undefined && !(field === follower && field.required && value === DEFAULT_BRANCH);
  };
  const words = positional.filter(shown).flatMap((field) => wordsOf(field, example[field.param]));
  const flags = fields
    .filter((field) => shown(field) && !positional.includes(field))
    .flatMap((field) => {
      const value = example[field.param];
      if (typeof value === 'boolean') return value ? field.flag : `--no-${kebab(field.param)}`;
      return wordsOf(field, value).map((word) => `${field.flag} ${word}`);
    });
  return ['cutlog', name, ...words, ...flags].join(' ');
}
