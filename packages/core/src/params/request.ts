import { readTime, type Time } from '../time/parse.js';
import { roleOf, type Schema, walk } from './walk.js';

/** The files that parsed params name. */
export function filesIn(schema: Schema, params: unknown): string[] {
  const paths: string[] = [];
  walk(schema, params, '', (value, field) => {
    if (roleOf(field) === 'file') paths.push(String(value));
    return value;
  });
  return paths;
}

/** Parsed params in the form by which two requests are compared: times by value and files by content. */
export function essenceOf(schema: Schema, params: unknown, hashOf: (path: string) => string): unknown {
  return walk(schema, params, '', (value, field) => {
    if (roleOf(field) === 'time') return readTime(value as Time);
    return roleOf(field) === 'file' ? hashOf(String(value)) : value;
  });
}
