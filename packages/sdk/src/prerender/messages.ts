// What a project and its prerendering process say to each other.

import type { Format, JsonObject, Timeline } from '#core';
import type { Filter, IdleRendererOptions } from '#render';
import type { Store } from '#store';

/** Which parts a user's filter has. */
export type FilterOutline = Record<'video' | 'audio' | 'image' | 'imageKey' | 'anyFormat', boolean>;

export interface Setup extends Pick<IdleRendererOptions, 'jobs' | 'cacheMaxBytes' | 'scratchFolder'> {
  layout: Store['layout'];
  filters: Map<string, FilterOutline>;
}

export interface FilterCall {
  type: string;
  track: 'video' | 'audio';
  args: JsonObject;
  /** Its context, without the functions. */
  context: object;
}

export type ToProcess =
  | { kind: 'setup'; setup: Setup }
  | { kind: 'render'; id: number; timeline: Timeline; format: Format }
  /** With no filters, the user's function threw. */
  | { kind: 'filters'; id: number; filters?: Filter[] };

export type FromProcess = { kind: 'ended'; id: number; ok: boolean } | { kind: 'filter'; id: number; call: FilterCall };
