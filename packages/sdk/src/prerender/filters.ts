// A user's filter is a function, and so stays in the user's process. Its arguments and its result are data, which can cross.

import { readFile } from 'node:fs/promises';
import { CutlogError, type JsonObject } from '#core';
import type { Filter, StepFilter } from '#render';
import type { Store } from '#store';
import type { FilterCall, FilterOutline } from './messages.js';

export function outlineOf({ video, audio, image, imageKey, anyFormat }: StepFilter): FilterOutline {
  return { video: !!video, audio: !!audio, image: !!image, imageKey: !!imageKey, anyFormat: anyFormat === true };
}

/** A filter whose functions are called through `ask`. One that works on a still's pixels cannot be. */
export function remoteFilter(
  type: string,
  outline: FilterOutline,
  ask: (call: FilterCall) => Promise<Filter[] | undefined>,
): StepFilter {
  const refuse = (): never => {
    throw new CutlogError('UNSUPPORTED', `${type} cannot be rendered ahead`, { hint: 'Render when it is needed' });
  };
  const remote = (track: FilterCall['track']) => async (args: JsonObject, given: object) => {
    const context = Object.fromEntries(Object.entries(given).filter(([name]) => name !== 'read' && name !== 'signal'));
    return (await ask({ type, track, args, context })) ?? refuse();
  };
  return {
    ...(outline.anyFormat && { anyFormat: true }),
    ...(outline.video && { video: remote('video') }),
    ...(outline.audio && { audio: remote('audio') }),
    ...(outline.image && { image: refuse }),
    ...(outline.imageKey && { imageKey: refuse }),
  };
}

export async function callFilter(
  { type, track, args, context }: FilterCall,
  filters: ReadonlyMap<string, StepFilter>,
  { sources }: Store,
  signal: AbortSignal,
): Promise<Filter[] | undefined> {
  const read = async (sha256: string) => readFile(sources.path(sha256));
  const whole = track === 'video' ? { ...context, read, signal } : context;
  return filters.get(type)?.[track]?.(args, whole as never);
}
