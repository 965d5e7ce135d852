import { expect, test } from 'vitest';
import { markedStill } from '../../../fixtures/index.mjs';
import { RETRY } from '../../core/src/errors.js';
import { projectOf } from '../../sdk/test/support/projects.js';
import { warningText, wordingOf } from '../page/messages.js';

test('no hint for a program is shown, whatever the code', () => {
  for (const code of Object.keys(RETRY)) {
    const [what, next] = wordingOf({ code, message: 'It failed', hint: 'Call again with expectLast' });
    expect(`${what} ${next}`).not.toMatch(/call again/i);
    expect(next).toMatch(/^[A-Z].*\.$/);
  }
});

test.each([
  [
    'bed.mp3 is silent in the part that is heard; `sourceStart` chooses another part',
    'bed.mp3 is silent in the part that is heard',
  ],
  [
    'mix 3jgaqp587ldc: a.mp3 is cut short by 1.5 s. For speech, use `addSound`',
    'In the mix edit: a.mp3 is cut short by 1.5 s',
  ],
  ['The sound of a.mov is left out; `sound: true` adds it', 'The sound of a.mov is left out'],
  ['Video needs an even width and height; used 320x180', 'Video needs an even width and height; used 320x180'],
  ['"Stop; type `ls`" is not said', '"Stop; type `ls`" is not said'],
])('a warning loses only its advice to the agent: %s', (warning, shown) => {
  expect(warningText(warning)).toBe(shown);
});

test('refusals say what a person can do on the page', { tags: ['slow'] }, async () => {
  const { project, main, imported } = await projectOf(await markedStill());
  const said = (call) => call.then(Promise.reject, (error) => wordingOf(error.toJSON()).join('. '));
  const flipped = await main.flip({ direction: 'vertical' });
  await main.revertTo(imported.id);
  expect(await said(project.fork('two words'))).toMatch(
    /^The name must be up to .*"source"\. Change it, and try again/,
  );
  expect(await said(project.label('main', 'main'))).toBe('There is already a branch named “main”. Type another name.');
  expect(await said(main.drop(flipped.id))).toMatch(/^This edit is not part of that branch\. Choose a branch/);
  expect(await said(main.revertTo(flipped.id, { expectLast: flipped.id }))).toMatch(/change is revert\. Look again/);
});
