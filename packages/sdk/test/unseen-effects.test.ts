import { expect, test } from 'vitest';
import { markedStill } from '../../../fixtures/index.mjs';
import { projectOf } from './support/projects.js';

const photo = await markedStill();

test('a label says when it moves a name, and with move: false leaves it', async () => {
  const { project, main, imported } = await projectOf(photo);
  const flipped = await main.flip({ direction: 'vertical' });
  expect((await project.label('best', imported.id, { move: false })).effect.summary).toBe(`best names ${imported.id}`);
  await expect(project.label('best', 'main', { move: false })).rejects.toMatchObject({ code: 'BRANCH_EXISTS' });
  expect((await project.label('best', 'main')).effect.summary).toBe(
    `moved the label best from ${imported.id} to ${flipped.id}`,
  );
});

test('every move past an edit lists its actions that can still run', async () => {
  const { project, main, imported, beside } = await projectOf(photo);
  await project.setPolicy({ rules: [{ type: 'export', decision: 'ask' }] });
  const flipped = await main.flip({ direction: 'vertical' });
  const ask = async (name) => (await project.export('main', beside(name))).effect.action;
  const [approved, pending, denied] = [await ask('a.png'), await ask('b.png'), await ask('c.png')];
  await project.approve(approved);
  await project.deny(denied);
  const dryRun = { dryRun: true };
  for (const move of [main.revertTo(imported.id, dryRun), main.undo(dryRun), main.drop(flipped.id, dryRun)]) {
    expect((await move).effect.waiting).toEqual([
      { id: approved, status: 'approved' },
      { id: pending, status: 'pending' },
    ]);
  }
  expect((await main.revertTo(flipped.id)).effect).not.toHaveProperty('waiting');
});

test('with expectTheirs, a merge is refused once the other branch has moved, and a retry is answered', async () => {
  const { project, main } = await projectOf(photo);
  await project.fork('other');
  const other = project.branch('other');
  const seen = await other.flip({ direction: 'vertical' });
  const missed = await other.rotate({ degrees: 90 });
  await expect(main.merge('other', { expectTheirs: seen.id })).rejects.toMatchObject({
    code: 'BRANCH_MOVED',
    details: { last: missed.id },
  });
  await expect(main.merge(seen.id, { expectTheirs: seen.id })).rejects.toMatchObject({ code: 'INVALID_PARAMS' });
  expect((await project.log()).at(-1).id).toBe(missed.id);
  const merge = () => main.merge('other', { expectTheirs: missed.id, key: 'once' });
  const { id } = await merge();
  await other.grade({ contrast: 1.2 });
  expect(await merge()).toMatchObject({ id, replayed: true });
});
