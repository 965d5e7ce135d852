import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold, foldAll } from '#core';
import { video } from './editing.js';

test('records folded in a row give what they give one by one, and leave their parent alone', () => {
  const op = fc
    .tuple(fc.constantFrom('hide', 'hide', 'hide', 'show'), fc.nat(100))
    .map(([op, start]) => ({ op, ranges: [{ start, end: start + 1 }] }));
  const parent = fold(video(), [{ op: 'hide', ranges: [{ start: 3, end: 5 }] }], { by: 'first' });
  const untouched = structuredClone(parent);
  const property = fc.property(fc.array(op, { minLength: 2, maxLength: 120, size: 'max' }), (ops) => {
    const records = ops.map((each, at) => ({ by: `e${at}`, ops: [each] }));
    const oneByOne = records.reduce((timeline, record) => fold(timeline, record.ops, record), parent);
    expect(foldAll(parent, records)).toEqual(oneByOne);
    expect(parent).toEqual(untouched);
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});
