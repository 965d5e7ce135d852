// The program that prerenders. It may be suspended or killed at any moment, so it never opens the log.

import { createIdleRenderer, type Filter } from '#render';
import { sourcesIn } from '#store';
import { hashesIn } from '../project/hashes.js';
import { remoteFilter } from './filters.js';
import type { FilterCall, FromProcess, Setup, ToProcess } from './messages.js';

const EXPORT_WITHIN_MS = 10 * 60_000;

const send = (message: FromProcess) => process.send?.(message);
const asked = new Map<number, (filters: Filter[] | undefined) => void>();
let questions = 0;

function ask(call: FilterCall): Promise<Filter[] | undefined> {
  return new Promise((resolve) => {
    asked.set(++questions, resolve);
    send({ kind: 'filter', id: questions, call });
  });
}

function setUp({ layout, filters, ...options }: Setup) {
  const sources = sourcesIn(layout);
  const prepare = createIdleRenderer({
    ...options,
    cacheDir: layout.cache,
    sourcePath: (sha256) => sources.path(sha256),
    filters: new Map([...filters].map(([type, outline]) => [type, remoteFilter(type, outline, ask)])),
  });
  return async ({ timeline, format }: ToProcess & { kind: 'render' }) => {
    await prepare(timeline, format);
    // An export would otherwise hash the sources that have just been read.
    for (const sha256 of hashesIn(timeline)) await sources.recheck(sha256, undefined, EXPORT_WITHIN_MS);
  };
}

let render: ReturnType<typeof setUp> | undefined;
let renders = 0;

// With work left, its project has died.
process.on('disconnect', () => renders > 0 && process.exit());
process.on('message', (message: ToProcess) => {
  if (message.kind === 'setup') render = setUp(message.setup);
  else if (message.kind === 'filters') {
    asked.get(message.id)?.(message.filters);
    asked.delete(message.id);
  } else {
    const end = (ok: boolean) => () => {
      renders--;
      send({ kind: 'ended', id: message.id, ok });
    };
    renders++;
    render?.(message).then(end(true), end(false));
  }
});
