import type { z } from 'zod';
import type { Edit } from '../edits/define.js';
import type { EditRecord } from '../history/record.js';
import { canonical, isObject, type JsonObject } from '../json.js';
import { TimeReader } from '../mapping/reader.js';
import type { TimeRange } from '../mapping/ruler.js';
import { box } from '../params/schemas.js';
import { definitionOf, roleOf, walk } from '../params/walk.js';
import type { Timeline } from '../timeline/timeline.js';
import { noAnswer, reframings } from './frames.js';
import { carryMeasures, type Measures, type PixelRole } from './pixels.js';

const PIXEL_ROLES: readonly string[] = ['x', 'y', 'width', 'height', 'across', 'down'] satisfies PixelRole[];

export interface Move {
  /** What the new parent shows. */
  now: Timeline;
  shownAt(id: string): Timeline;
  warn(message: string): void;
}

function measuresIn(value: Record<string, unknown>, shape: z.core.$ZodShape): Measures {
  return Object.entries(shape).flatMap(([name, field]) => {
    const [role, given] = [roleOf(field) ?? '', value[name]];
    return PIXEL_ROLES.includes(role) && typeof given === 'number'
      ? [{ name, role: role as PixelRole, value: given }]
      : [];
  });
}

/** One object of params with its pixels carried over. Its `start` and `end` say which material they are about. */
function reframed(
  value: Record<string, unknown>,
  shape: z.core.$ZodShape,
  before: Timeline,
  timedOn: Timeline,
  { now, warn }: Move,
) {
  const measures = measuresIn(value, shape);
  if (measures.length === 0 || !before.canvas || !now.canvas) return value;
  const frames = { before: before.canvas, now: now.canvas, warn };
  const { start, end } = value as TimeRange;
  const range =
    (start ?? end) === undefined
      ? undefined
      : new TimeReader(timedOn, before, () => {}).range({ start, end }, 'its range');
  const [first, ...others] = reframings(before, range, now).map((matrix) => carryMeasures(measures, matrix, frames));
  if (others.some((other) => canonical(other) !== canonical(first))) {
    throw noAnswer('the part of the picture that it was meant for now lies in different places during its range');
  }
  return { ...value, ...first };
}

/**
 * What to ask, for an edit to do on another parent what it did on its own. Its times stay as they are and are read
 * `asOf` the old parent, through the one mapping; its pixels are carried to the same part of the picture.
 */
export function carry(edit: Edit, record: EditRecord & { parent: string }, move: Move) {
  const { refs = {}, measured } = record.effect.resolved;
  const before = move.shownAt(record.parent);
  const { asOf } = record.params;
  const basis = typeof asOf === 'string' ? (refs[asOf] ?? asOf) : (refs.source ?? record.parent);

  let hasTimes = false;
  const params = walk(edit.params, record.params, '', (value, schema) => {
    const definition = definitionOf(schema);
    hasTimes ||= roleOf(schema) === 'time';
    // A branch may have moved on since it was named.
    if (roleOf(schema) === 'ref') return refs[String(value)] ?? value;
    if (definition.type !== 'object' || !isObject(value)) return value;
    return measuresIn(value, definition.shape).length === 0
      ? value
      : reframed(value, definition.shape, before, move.shownAt(basis), move);
  }) as Record<string, unknown>;

  const found = measured && reframed(measured, box.shape, before, before, move);
  return {
    params: hasTimes && 'asOf' in edit.params.shape ? { ...params, asOf: basis } : params,
    measured: (found && 'ranges' in found ? { asOf: record.parent, ...found } : found) as JsonObject | undefined,
  };
}
