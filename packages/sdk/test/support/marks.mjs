import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** An action that leaves a file in a folder. `calls()` lists what has run, and `after(call)` follows each. */
export function marksIn({ defineAction, z }, folder, { after = (_call) => {}, ...overrides } = {}) {
  const journal = join(folder, 'calls.txt');
  const called = (call) => {
    appendFileSync(journal, `${call}\n`);
    return after(call);
  };
  const action = defineAction({
    type: 'test.mark',
    description: 'Leave a file.',
    params: z.object({ name: z.string(), fails: z.enum(['run', 'compensate', 'quietly']).optional() }),
    tier: 'compensable',
    target: ({ name }) => join(folder, name),
    run({ name, fails }, { target }) {
      if (fails === 'run') throw new Error('no room');
      writeFileSync(target, name);
      return called(`+${name}`);
    },
    compensate({ name, fails }, { target }) {
      if (fails === 'compensate') throw new Error('locked');
      if (fails !== 'quietly') rmSync(target);
      return called(`-${name}`);
    },
    check: (_, { target }) => existsSync(target),
    ...overrides,
  });
  return { action, calls: () => (existsSync(journal) ? readFileSync(journal, 'utf8').trim().split('\n') : []) };
}
