import { expect, test } from 'vitest';
import { fragmentOf, viewIn } from '../page/view.js';

const records = new Set(['cut', 'import']);

test('an address leads back to its view', () => {
  const view = { record: 'cut', against: 'import', side: 'a', time: 12.5 };
  expect(fragmentOf(view)).toBe('#record=cut&against=import&side=a&t=12.5');
  expect(viewIn(fragmentOf(view), records)).toEqual(view);
  expect(fragmentOf({ record: 'cut', side: 'b', time: 0 })).toBe('#record=cut');
});

test('what makes no sense in an address is ignored', () => {
  for (const fragment of ['', '#', '#%', '#record=', '#record=other&against=cut&t=1', '#t=1']) {
    expect(viewIn(fragment, records)).toBeUndefined();
  }
  for (const rest of ['against=other&side=a', 't=-1', 't=soon', 't=Infinity', 't=', 'side=c']) {
    expect(viewIn(`#record=cut&${rest}`, records)).toEqual({ record: 'cut', side: 'b', time: 0 });
  }
});
