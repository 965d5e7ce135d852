import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { expect, test } from 'vitest';
import { markedVideo } from '../../../../fixtures/index.mjs';
import { cut, edit, step, testRenderer } from '../support/renderer.js';

test.each([
  ['neighbouring chunks', { frames: 80, gop: 20 }],
  ['the parts of a long GOP', { frames: 100, gop: 100 }],
  ['those at a variable rate', { frames: 101, gop: 101, filter: "select='not(eq(mod(n,25),24)+between(n,48,53))'" }],
])('%s share a process, and have the bytes that they have alone', async (_, video) => {
  const [together, alone] = [testRenderer({ jobs: 1 }), testRenderer({ jobs: 4 })];
  const { timeline } = await together.open(await markedVideo({ rate: 10, sound: false, ...video }));
  const edited = edit(timeline, cut([5, 8], [38, 43]), step('flip', { direction: 'horizontal' }));
  const encodersOf = async ({ render }) => {
    const started = [];
    const note = ({ process }) => started.push(process);
    subscribe('child_process', note);
    const { sha256 } = await render(edited).finally(() => unsubscribe('child_process', note));
    return [started.filter(({ spawnargs }) => spawnargs.includes('-crf')).length, sha256];
  };
  const [processes, sha256] = await encodersOf(alone);
  expect(processes).toBe(4);
  expect(await encodersOf(together)).toEqual([1, sha256]);
});
