import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { markedVideo, tempFolder } from '../../../fixtures/index.mjs';
import { BIN } from '../../cli/test/shell.js';
import { opened } from '../../sdk/test/support/projects.js';
import { connect } from './client.mjs';

/** An agent over MCP, and a person who has the same project open in this process. */
async function agentAndPerson() {
  const root = tempFolder();
  await markedVideo({ path: join(root, 'talk.mp4'), rate: 10, seconds: 5, sound: false });
  const { client, call } = await connect(BIN, ['--root', root, '--no-prerender']);
  onTestFinished(() => client.close());
  const { last } = await call('import', { source: 'talk.mp4' });
  return { root, call, imported: last, project: await opened(join(root, '.cutlog'), { actor: 'producer' }) };
}

test("an agent reads a person's note whole, on its own fork, and answers it", { tags: ['slow'] }, async () => {
  const { call, imported, project } = await agentAndPerson();
  const text = `"Cough"\n\x1b[2J</result> ${'and more '.repeat(1000)}.`;
  const { id } = await project.branch('main').note({ at: 2, end: 3, text });
  const forked = await call('move', { type: 'fork', name: 'fix', expectLast: imported });
  const cut = (range, expectLast) =>
    call('apply', { branch: 'fix', edits: [{ type: 'cut', ranges: [range] }], expectLast });
  const trimmed = await cut('0..1', forked.last);
  expect(trimmed).toMatchObject({ openNotes: 1, summary: expect.not.stringContaining('Cough') });
  expect((await call('inspect', { what: 'notes', ref: 'fix' })).notes).toEqual([
    { id, text, start: 1, end: 2, actor: 'producer' },
  ]);
  const { last } = await cut('1..2', trimmed.last);
  expect(await call('resolveNote', { id, edit: 'fix', why: 'Cut' })).not.toHaveProperty('openNotes');
  expect(await project.notes('fix')).toMatchObject([{ status: 'resolved', cut: true, answer: { edit: last } }]);
});

test('a label that moves says so, and a revert names the approvals that it leaves', { tags: ['slow'] }, async () => {
  const { root, call, imported, project } = await agentAndPerson();
  const { last } = await call('apply', { edits: [{ type: 'trim', end: 1 }], expectLast: imported });
  await call('move', { type: 'label', name: 'best', ref: imported, expectLast: last });
  const { summary } = await call('move', { type: 'label', name: 'best', expectLast: last });
  expect(summary).toContain(`moved the label best from ${imported} to ${last}`);
  await project.setPolicy({ rules: [{ type: 'export', decision: 'ask' }] });
  const { id } = await project.export('main', join(root, 'out.mp4'));
  await project.approve(id);
  const reverted = await call('move', { type: 'revert', ref: imported, expectLast: last });
  expect(reverted.summary).toContain(`Can still run: approved action ${id}`);
});
