import assert from 'node:assert/strict';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { framePixels, framesShown, markedSound, markedStill, markedVideo } from '../../../fixtures/index.mjs';

const MOST_BYTES = 200_000;
const WORDS = 'Hello there here is um the idea goodbye'
  .split(' ')
  .map((word, index) => ({ word, start: index * 0.5, end: index * 0.5 + 0.4 }));

/** A talk becomes a vertical short on a fork, which is compared, exported and reverted. */
export async function makeShort({ client, call }, root) {
  writeFileSync(join(root, 'talk.json'), JSON.stringify({ segments: [{ words: WORDS }] }));
  await Promise.all([
    markedVideo({ path: join(root, 'talk.mp4'), seconds: 4, rate: 10 }),
    markedSound({ path: join(root, 'music.wav'), seconds: 1 }),
    markedStill({ path: join(root, 'logo.png'), width: 16, height: 16 }),
  ]);

  const imported = await call('import', { source: 'talk.mp4' });
  const heard = await call('apply', {
    edits: [{ type: 'transcript', source: 'talk.json' }],
    expectLast: imported.last,
  });
  const [{ start, end }] = (await call('inspect', { what: 'words', search: 'here is um the idea' })).words;
  const kept = await call('apply', { edits: [{ type: 'trim', start, end }], expectLast: heard.last });
  const fork = await call('move', { type: 'fork', name: 'short', expectLast: kept.last });
  const edits = [
    { type: 'cutWords', fillers: true },
    { type: 'cutSilence' },
    { type: 'crop', aspect: '9:16', focus: [{ end: 1, x: 0.3 }] },
    { type: 'captions' },
    { type: 'text', text: 'Hi', gravity: 'top', end: 1 },
    { type: 'overlay', source: 'logo.png', gravity: 'top-right', width: 8 },
    { type: 'mix', source: 'music.wav', loop: true, duck: true },
    { type: 'loudness', lufs: -14 },
    { type: 'transcode', maxBytes: MOST_BYTES },
  ];
  const made = await call('apply', { branch: 'short', edits, expectLast: fork.last });

  const diff = await call('diff', { a: 'main', b: 'short' });
  assert.deepEqual(
    diff.onlyB.map(({ type }) => type),
    edits.map(({ type }) => type),
  );
  const { content } = await client.callTool({ name: 'look', arguments: { a: 'main', b: 'short', wait: 55 } });
  assert.deepEqual(
    content.map(({ type }) => type),
    ['text', 'image'],
  );

  const exported = await call('export', { path: 'out/short.mp4', ref: 'short' });
  const { width, height } = await framePixels(join(root, 'out/short.mp4'));
  assert.deepEqual([width, height], [40, 72]);
  assert.ok(statSync(join(root, 'out/short.mp4')).size <= MOST_BYTES);

  const reverted = await call('move', { type: 'revert', branch: 'short', ref: kept.head, expectLast: made.last });
  assert.equal(reverted.noLongerTrue.length, edits.length);
  assert.deepEqual(
    reverted.standing.map(({ id }) => id),
    [exported.id],
  );
  await call('export', { path: 'plain.mp4', ref: 'short' });
  assert.deepEqual(await framesShown(join(root, 'plain.mp4')), [[10, 34]]);
}
