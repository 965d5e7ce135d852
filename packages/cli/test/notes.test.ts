import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { markedStill, markedVideo } from '../../../fixtures/index.mjs';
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

test('a note is answered from the branch that is named', { tags: ['slow'] }, async () => {
  const { cwd, cutlog, json } = shell();
  await markedStill({ path: join(cwd, 'photo.png') });
  await cutlog('import photo.png');
  const { id } = await json('note --text Crooked');
  await cutlog('fork fix');
  const turned = await json('rotate --degrees 90 --branch fix');
  expect((await cutlog(`resolve-note ${id} --branch fix`)).stdout).toContain(`with ${turned.id}`);
  expect((await cutlog('notes')).stdout).toMatch(/open .*\n.*is not in force here/);
});

test('a label that moves says so, and a revert names the approvals that it leaves', { tags: ['slow'] }, async () => {
  const { cwd, cutlog, json } = shell();
  await markedStill({ path: join(cwd, 'photo.png') });
  const [first, second] = [await json('import photo.png'), await json('rotate --degrees 90')];
  await cutlog('label best main~1');
  expect((await cutlog('label best main')).stdout).toContain(`moved the label best from ${first.id} to ${second.id}`);
  const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { id } = await json(`upload http://127.0.0.1:${server.address().port}/photo.png`);
  await cutlog(`approve ${id}`);
  const { stdout } = await cutlog(`revert-to ${first.id}`);
  expect(stdout).toContain(`action ${id} is approved and can still run; to stop it: cutlog deny ${id}`);
  expect(await json(`deny ${id}`)).toMatchObject({ effect: { status: 'denied' } });
});
