import { z } from 'zod';
import { factsOfOutput, outputOf, Ruler, ref, time } from '#core';
import type { Render } from '../api/results.js';
import { defineCall } from './define.js';

export const render = defineCall({
  name: 'render',
  description: 'Render into the cache, encoding only what is not there. The path lasts at least an hour.',
  group: 'Looking',
  scope: 'project',
  params: z.object({ ref }),
  positional: ['ref'],
  async run(params, { session, options: { signal, onProgress } }): Promise<Render> {
    const timeline = session.timelineAt(params.ref);
    const { path, sha256, bytes, stats } = await (await session.renderer()).render(timeline, { signal, onProgress });
    return { path, sha256, bytes, facts: factsOfOutput(timeline, outputOf(timeline)), stats };
  },
});

export const frame = defineCall({
  name: 'frame',
  description: 'Draw one frame as a PNG.',
  group: 'Looking',
  scope: 'project',
  params: z.object({ ref, time: time.default(0).describe('Which frame') }),
  positional: ['ref', 'time'],
  example: { ref: 'main', time: '0:02' },
  async run(params, { session, options: { signal } }) {
    const timeline = session.timelineAt(params.ref);
    const tick = new Ruler(timeline).tick(params.time, 'frame.time');
    return (await session.renderer()).frame(timeline, tick, { signal });
  },
});
