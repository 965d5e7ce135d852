import { z } from 'zod';
import { ref } from '#core';
import { readStatus } from '../queries/status.js';
import { defineCall } from './define.js';

export const status = defineCall({
  name: 'status',
  description: 'Say where a ref stands, and what waits: notes, approvals and a halt.',
  group: 'Oversight',
  scope: 'project',
  params: z.object({ ref }),
  positional: ['ref'],
  example: { ref: 'main' },
  run: readStatus,
});
