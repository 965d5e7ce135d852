import { expect, test } from 'vitest';
import { editsOfEdges, fold, rowsOfTracks } from '#core';
import { edit, edited, video } from './editing.js';

const title = (text, start, end) => ({
  op: 'step',
  track: 'picture',
  step: { type: 'text', version: 1, args: { text, size: 40, area: { x: 0, y: 0, width: 1280, height: 720 } } },
  range: { start, end },
});
const spansIn = (timeline) =>
  rowsOfTracks(timeline).map(({ kind, items }) => [kind, ...items.map(({ name, start, end }) => [name, start, end])]);

test('a title is one item across a cut, and one that overlaps it gets another row', async () => {
  const ops = [title('One', 30, 150), title('Two', 120, 180), title('Three', 210, 240)];
  const timeline = await edited(fold(video(), ops, { by: 'titles' }), { type: 'cut', ranges: [{ start: 2, end: 3 }] });
  expect(spansIn(timeline)).toEqual([
    ['title', ['One', 1, 4], ['Three', 6, 7]],
    ['title', ['Two', 3, 5]],
  ]);
});

test("a clip's edges are traced to the edits that made them, and to no other", async () => {
  const timelines = { import: video() };
  const cuts = { opening: [1, 2], elsewhere: [7, 8], closing: [4, 5], later: [6.5, 6.8] };
  for (const [id, [start, end]] of Object.entries(cuts)) {
    timelines[id] = (await edit(Object.values(timelines).at(-1), 'cut', { ranges: [{ start, end }] })).timeline;
  }
  const edgesAt = (tick) => editsOfEdges(timelines.later, tick, Object.keys(timelines), (id) => timelines[id]);
  expect(edgesAt(0)).toEqual(['import', 'opening']);
  expect(edgesAt(60)).toEqual(['opening', 'closing']);
});
