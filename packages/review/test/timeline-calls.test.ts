import { expect, test } from 'vitest';
import { markedVideo } from '../../../fixtures/index.mjs';
import { projectOf } from '../../sdk/test/support/projects.js';
import { served } from './reviewing.js';

test('frames outlast a cut, and peaks are those of the mix in a range', { tags: ['slow'] }, async () => {
  const { path, main, imported } = await projectOf(await markedVideo({ seconds: 3 }));
  await main.cut({ ranges: [{ start: 0, end: 1 }] });
  await main.volume({ start: 1, end: 2, mute: true });
  const { call } = await served(path);
  const ask = (name, params) => call({ call: name, params: { ref: 'main', ...params } });

  const [source] = Object.keys((await ask('tracks')).result.shapes);
  const { result: frame } = await ask('sourceFrame', { source, time: 2 });
  expect(frame.url).toMatch(/\.png$/);
  expect((await ask('sourceFrame', { ref: imported.id, source, time: 2 })).result).toEqual(frame);
  expect((await ask('sourceFrame', { source, time: 1 })).result).not.toEqual(frame);
  expect((await ask('sourceFrame', { source: 'other', time: 0 })).error.code).toBe('INVALID_PARAMS');

  const heard = async (params) => (await ask('peaks', params)).result.map((peak) => peak > 0.01);
  expect(await heard({ start: 0.1, end: 3.1, count: 3 })).toEqual([true, false, false]);
  expect(await heard({ ref: imported.id, start: 0.1, end: 4.1, count: 4 })).toEqual([true, true, true, false]);
  expect((await ask('peaks', { start: 2, end: 1, count: 1 })).error.code).toBe('INVALID_PARAMS');
});
