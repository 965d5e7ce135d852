import { isObject } from '#sdk';
import { paint } from '../terminal.js';
import { indent, table } from './layout.js';

const isPlain = (value: unknown) => typeof value !== 'object' || value === null;
const isInline = (value: unknown) =>
  isPlain(value) || Object.values(value as object).length === 0 || isPlainList(value);
const isPlainList = (value: unknown) => Array.isArray(value) && value.every(isPlain);

function inline(value: unknown): string {
  if (value === undefined) return '';
  if (typeof value === 'number') return String(Number(value.toFixed(6)));
  if (value === null) return 'none';
  return isPlain(value)
    ? String(value)
    : Object.values(value as object)
        .map(inline)
        .join(', ') || 'none';
}

function listLines(items: unknown[]): string[] {
  if (items.every((item): item is Record<string, unknown> => isObject(item) && Object.values(item).every(isInline))) {
    const names = [...new Set(items.flatMap(Object.keys))];
    return table([names.map(paint.dim), ...items.map((item) => names.map((name) => inline(item[name])))]);
  }
  return items.flatMap((item) => genericLines(item).map((line, index) => (index === 0 ? `- ${line}` : `  ${line}`)));
}

/** Any JSON, for a person: fields by name, and lists of like things as tables. */
export function genericLines(value: unknown): string[] {
  if (isInline(value)) return [inline(value)];
  if (Array.isArray(value)) return listLines(value);
  return Object.entries(value as object).flatMap(([name, item]) => {
    if (item === undefined) return [];
    const label = paint.dim(`${name}:`);
    return isInline(item) ? [`${label} ${inline(item)}`] : [label, ...indent(genericLines(item))];
  });
}
