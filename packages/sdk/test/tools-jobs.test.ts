import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { plugin, toolsFor } from './support/tools.js';

const TURN = { type: 'rotate', degrees: 90 };

/** Every write but the import is held until `release`. */
async function held() {
  let release = () => {};
  const gate = new Promise<void>((resolve) => {
    release = resolve;
  });
  const resolve = vi.fn(() => gate.then(() => []));
  const before = ({ tier }) => (tier === 'compensable' ? gate : undefined);
  const made = await toolsFor({ edits: [plugin('acme.slow', resolve)], hooks: { before } });
  const { last } = await made.call('import', { source: 'photo.png' });
  return { ...made, release, resolve, request: { edits: [{ type: 'acme.slow' }], expectLast: last } };
}

test('work that outlasts wait becomes a job, which the same request joins', async () => {
  const { call, request, release, resolve } = await held();
  const { job, ...running } = await call('apply', { ...request, wait: 0.01 });
  expect(running).toMatchObject({ status: 'running', last: request.expectLast });
  expect(await call('apply', { ...request, wait: 0, why: 'again' })).toMatchObject({ job });
  expect((await call('job', { id: job }, { signal: AbortSignal.abort() })).error?.code).toBe('ABORTED');
  expect((await call('log')).jobs).toEqual([{ id: job, tool: 'apply' }]);
  const waiting = [call('job', { id: job }), call('apply', request)];
  await call('job', { id: job, wait: 0 });
  release();
  const [polled, joined] = await Promise.all(waiting);
  expect(polled).toMatchObject({ records: [{ type: 'acme.slow' }] });
  expect([joined, await call('job', { id: job })]).toEqual([polled, polled]);
  expect(resolve).toHaveBeenCalledOnce();
  expect((await call('job', { id: 'job-none' })).error?.code).toBe('UNKNOWN_REF');
});

test('an export is joined only while its branch shows the same, and can be cancelled', async () => {
  const { root, call, apply, release } = await held();
  const start = async () => (await call('export', { path: 'out.png', wait: 0 })).job;
  const [first, second] = [await start(), await start()];
  await apply(TURN);
  const third = await start();
  expect([second === first, third === first]).toEqual([true, false]);
  for (const id of [first, third]) await call('job', { id, cancel: true, wait: 0 });
  release();
  for (const id of [first, third]) expect((await call('job', { id, cancel: true })).status).toBe('cancelled');
  expect(existsSync(join(root, 'out.png'))).toBe(false);
});

test('a cancelled request stops its work, unless another waits for it', async () => {
  const { project, call, request, release, resolve } = await held();
  const [alone, shared] = [new AbortController(), new AbortController()];
  const first = call('apply', request, alone);
  await vi.waitUntil(() => resolve.mock.calls.length > 0, 60_000);
  alone.abort();
  expect((await first).error?.code).toBe('ABORTED');
  const other = { ...request, edits: [TURN] };
  const [second, third] = [call('apply', other, shared), call('apply', other)];
  await call('log');
  shared.abort();
  expect((await second).error?.code).toBe('ABORTED');
  release();
  await third;
  expect((await project.log()).map(({ type }) => type)).toEqual(['import', 'rotate']);
});
