import { readTime, type Time } from '../time/parse.js';
import { roleOf, roles, type Schema, walk } from './walk.js';

export interface NamedFile {
  path: string;
  isText: boolean;
}

/** The files that params name. Only text names one: `amend` asks before its params have been parsed. */
export function filesIn(schema: Schema, params: unknown): NamedFile[] {
  const files: NamedFile[] = [];
  walk(schema, params, '', (value, field) => {
    const { role, isText = false } = roles.get(field) ?? {};
    if (role === 'file' && typeof value === 'string') files.push({ path: value, isText });
    return value;
  });
  return files;
}

/** Parsed params in the form by which two requests are compared: times by value and files by content. */
export function essenceOf(schema: Schema, params: unknown, hashOf: (path: string) => string): unknown {
  return walk(schema, params, '', (value, field) => {
    if (roleOf(field) === 'time') return readTime(value as Time);
    return roleOf(field) === 'file' && typeof value === 'string' ? hashOf(value) : value;
  });
}
