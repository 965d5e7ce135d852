import { z } from 'zod';
import { isObject } from '#core';
import type { Tool } from './tool.js';

type Node = z.core.JSONSchema.JSONSchema;

const MOST_CHOICES = 12;

/** Leaves out what tells a model nothing, and what strict clients refuse. */
function simplify(node: Node): void {
  if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
  if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
  if (node.minLength === 1) delete node.minLength;
  if (isObject(node.additionalProperties) && Object.keys(node.additionalProperties).length === 0) {
    node.additionalProperties = true;
  }
  // Few dialects of regular expression know Unicode's classes.
  if (node.pattern?.includes('\\p{')) delete node.pattern;
  delete node.propertyNames;
}

const isNode = (value: unknown): value is Node => isObject(value);
const nodesIn = (value: unknown): Node[] => [value].flat().filter(isNode);

function simplified(node: Node): Node {
  simplify(node);
  if (Array.isArray(node.type)) {
    node.anyOf = node.type.map((type) => ({ type }));
    delete node.type;
  }
  const { properties = {}, items, anyOf, oneOf, additionalProperties } = node;
  for (const part of [...Object.values(properties), items, anyOf, oneOf, additionalProperties]) {
    nodesIn(part).forEach(simplified);
  }
  return node;
}

export function jsonSchemaOf(schema: z.ZodObject): Tool['inputSchema'] {
  const { $schema, ...node } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return simplified(node) as Tool['inputSchema'];
}

/** The shape of a value, where its name does not tell it. */
function shapeOf(node: Node): string {
  if (node.enum) return node.enum.length <= MOST_CHOICES ? node.enum.join('|') : '';
  if (node.type === 'boolean') return 'bool';
  if (node.type === 'array') return `[${nodesIn(node.items).map(shapeOf).join('') || '…'}]`;
  if (node.type === 'object') return `{${fieldsOf(node) || '…'}}`;
  const options = nodesIn(node.anyOf);
  return options.some(shapeOf) ? options.map((option) => shapeOf(option) || option.type).join('|') : '';
}

function fieldsOf({ properties = {}, required = [] }: Node): string {
  const fields = Object.entries(properties).map(([name, node]) => {
    const shape = isNode(node) ? shapeOf(node) : '';
    return `${name}${required.includes(name) ? '' : '?'}${shape && `:${shape}`}`;
  });
  return fields.join(',');
}

export interface Declared {
  type: string;
  description: string;
  params: z.ZodObject;
}

/** A line for each, as far as the bytes allow; the rest go by name, so that no plugin swells the list of tools. */
export function menuOf(all: readonly Declared[], bytes: number): string {
  const [lines, rest]: [string[], string[]] = [[], []];
  for (const { type, description, params } of all) {
    const line = `${type}(${fieldsOf(jsonSchemaOf(params) as Node)}) ${description}`;
    if (Buffer.byteLength([...lines, line].join('\n')) <= bytes) lines.push(line);
    else rest.push(type);
  }
  return [...lines, ...(rest.length > 0 ? [`See describe for: ${rest.join(', ')}`] : [])].join('\n');
}
