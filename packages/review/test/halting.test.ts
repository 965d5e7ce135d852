import { expect, test } from 'vitest';
import { markedVideo } from '../../../fixtures/index.mjs';
import { projectOf } from '../../sdk/test/support/projects.js';
import { served } from './reviewing.js';

test('a halt lets the page look, and stops everything else', { tags: ['slow'] }, async () => {
  const { path, project, main, beside } = await projectOf(await markedVideo({ seconds: 1 }), { actor: 'agent' });
  const flipped = await main.flip({ direction: 'vertical' });
  const { call } = await served(path);
  await call({ call: 'halt' });
  for (const name of ['playable', 'thumbnail']) {
    expect(await call({ call: name, params: { ref: 'main' } })).toEqual({ result: { url: expect.any(String) } });
  }
  expect((await call({ call: 'peaks', params: { ref: 'main', start: 0, end: 1, count: 2 } })).result).toHaveLength(2);
  expect((await call({ call: 'drop', branch: 'main', params: { ref: flipped.id } })).error.code).toBe('HALTED');
  const attempts = [
    () => project.render('main'),
    () => project.waveform('main'),
    () => project.export('main', beside('out.mp4')),
    () => main.rotate({ degrees: 90 }),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: 'HALTED' });
});
