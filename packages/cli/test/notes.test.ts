import { join } from 'node:path';
import { expect, test } from 'vitest';
import { markedVideo } from '../../../fixtures/index.mjs';
import { shell } from './shell.js';

test('notes are listed with their places and answers, and counted by status', { tags: ['slow'] }, async () => {
  const { cwd, cutlog, json } = shell();
  await markedVideo({ path: join(cwd, 'talk.mp4'), rate: 10, sound: false });
  await cutlog('import talk.mp4');
  const { id } = await json('note --text Cough --at 0.5 --end 1');
  await cutlog(['note', '--text', 'Two\nlines\x1b[2J', '--at', '2']);
  await cutlog('cut 0..1');
  await cutlog(`resolve-note ${id} --why Gone`);
  const lines = (await cutlog('notes')).stdout.trimEnd().split('\n');
  expect(lines).toEqual([
    expect.stringMatching(/resolved +cut, near 0:00\S* +“Cough”/),
    expect.stringMatching(/answered.* with \w{12}: “Gone”/),
    expect.stringMatching(/open +0:01\S* +“Two\\nlines\\u001b\[2J”/),
  ]);
  expect((await cutlog('status')).stdout).toMatch(/1 open note: .*\n1 resolved note/);
});
