import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evolve } from '#core';

test('the linked undo and redo stacks behave as two plain stacks', () => {
  const property = fc.property(fc.array(fc.constantFrom('edit', 'undo', 'redo'), { maxLength: 40 }), (calls) => {
    const states = new Map();
    const before = (write) => states.get(states.get(write).previous);
    const stacks = { undo: [], redo: [] };
    let [state, head] = [undefined, 'write0'];

    for (const [index, type] of ['edit', ...calls].entries()) {
      const write = { id: `write${index}`, branch: 'main', kind: 'edit', type };
      if (type === 'edit') {
        if (state) stacks.undo.push(head);
        [head, stacks.redo] = [write.id, []];
      } else {
        expect(state[type] === null).toBe(stacks[type].length === 0);
        if (state[type] === null) continue;
        stacks[type === 'undo' ? 'redo' : 'undo'].push(head);
        head = stacks[type].pop();
        Object.assign(write, { kind: 'pointer', effect: { to: before(state[type]).head, undoes: state[type] } });
      }
      state = evolve(state, write, before);
      states.set(write.id, state);
      expect(state.head).toBe(head);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
