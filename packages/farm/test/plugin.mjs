import { z } from 'zod';

const stepping = (type, params, video) => ({
  type,
  description: 'A step for the tests.',
  params,
  resolve: (args) => [{ op: 'step', track: 'picture', step: { type, version: 1, args } }],
  filter: { video },
});

export const edits = [
  // A chunk then lasts long enough to be interrupted, and costs no more work.
  stepping('test.slow', z.object({ speed: z.number() }), ({ speed }) => [
    { name: 'realtime', options: { speed, limit: 60 } },
  ]),
  stepping('test.local', z.object({}), () => [{ name: process.env.TEST_FLIP ?? 'hflip' }]),
  stepping('test.short', z.object({}), () => [{ name: 'trim', options: { end_frame: 1 } }]),
];
