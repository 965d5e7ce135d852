import { execFileSync } from 'node:child_process';
import { appendFileSync, writeSync } from 'node:fs';
import { defineAction, file, z } from '../../../dist/index.js';

function chatter() {
  console.log('from the console');
  process.stdout.write('from the stream\n');
  writeSync(1, 'from the descriptor\n');
  execFileSync('echo', ['from a child'], { stdio: ['ignore', 'inherit', 'inherit'] });
}

chatter();

export const announce = defineAction({
  type: 'acme.announce',
  description: 'Add a line to a file.',
  params: z.object({ to: file, text: z.string() }),
  tier: 'irreversible',
  target: ({ to }) => to,
  run({ to, text }) {
    chatter();
    appendFileSync(to, text);
  },
});
