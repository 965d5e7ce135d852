import { expect, test } from 'vitest';
import { formatTime } from '../page/format.js';
import { layOut, MOST_LANES } from '../page/history/graph.js';
import { across } from '../page/player/pairing.js';
import { editsOn } from '../page/project.js';

const edit = (id, from, branch = 'main') => ({ id, kind: 'edit', branch, from, shows: id });
const move = (id, from, shows, branch = 'main') => ({ id, kind: 'pointer', branch, from, shows });
const link = (a, b) => ({ a: { start: a[0], end: a[1] }, b: { start: b[0], end: b[1] } });

test('a fork and a reverted edit each get a lane, which ends at the edit that they came from', () => {
  const steps = [
    edit('import', null),
    move('fork', null, 'import', 'vertical'),
    edit('speed', 'import'),
    edit('crop', 'import', 'vertical'),
    move('revert', 'speed', 'import'),
    { id: 'halt', kind: 'note', branch: null },
  ];
  const drawn = layOut(steps).map(({ step, lane, arriving }) => `${step.id} ${lane} <${arriving.map((l) => l.lane)}>`);
  expect(drawn).toEqual(['halt null <>', 'revert 0 <>', 'crop 1 <>', 'speed 2 <>', 'fork 1 <1>', 'import 0 <0,2,1>']);
  expect(editsOn([{ head: 'crop' }], new Map(steps.map((step) => [step.id, step])))).toEqual(
    new Set(['crop', 'import']),
  );
});

test('a merge has a second line, which ends at the last step of the other side', () => {
  const merge = { ...move('merge', 'cut', 'copy'), merged: 'grade' };
  const steps = [edit('import', null), edit('grade', 'import', 'colour'), edit('cut', 'import'), edit('copy', 'cut')];
  const rows = layOut([...steps, merge]);
  expect(rows[0].joining).toMatchObject({ lane: 1, branch: 'colour' });
  expect(rows[3]).toMatchObject({ step: { id: 'grade' }, lane: 1, arriving: [{ lane: 1 }] });
});

test('any number of branches fit the lanes', () => {
  const names = Array.from({ length: 2500 }, (_, index) => `photo-${index}`);
  const rows = layOut([...names.map((n) => edit(n, null, n)), ...names.map((n) => edit(`${n}-crop`, n, n))]);
  expect(Math.max(...rows.flatMap(({ lane, passing }) => [lane, passing.length]))).toBe(MOST_LANES - 1);
});

test('the other side keeps to the same material, and waits where it has none', () => {
  const links = [link([1, 2], [0, 1]), link([4, 8], [1, 3])];
  expect([0.5, 1, 2].map((time) => across(links, 'b', time))).toEqual([
    { time: 1.5, pace: 1 },
    { time: 4, pace: 2 },
    { time: 6, pace: 2 },
  ]);
  expect([0, 3].map((time) => across(links, 'a', time))).toEqual([
    { time: 0, pace: 0 },
    { time: 1, pace: 0 },
  ]);
  expect(across([], 'a', 3)).toEqual({ time: 3, pace: 1 });
});

test('a time reads as an editor expects', () => {
  expect([0, 59.999, 605.25, 3723].map((time) => formatTime(time))).toEqual([
    '0:00.00',
    '1:00.00',
    '10:05.25',
    '1:02:03.00',
  ]);
});
