import { z } from 'zod';
import { type EditRecord, ref, refName } from '#core';
import { existingBranch } from '../write/branch.js';
import { writeFork, writeLabel } from '../write/names.js';
import { defineCall } from './define.js';

export const fork = defineCall({
  name: 'fork',
  description: 'Start a branch at any record, to try an alternative. It copies nothing.',
  group: 'History',
  scope: 'project',
  writes: true,
  params: z.object({ name: refName.describe('The new branch'), from: ref.default('main').describe('Where it starts') }),
  positional: ['name'],
  example: { name: 'vertical', from: 'main~1' },
  run: writeFork,
});

export const label = defineCall({
  name: 'label',
  description: 'Name a record, so that the name can be used as a ref. Labelling again moves the name.',
  group: 'History',
  scope: 'project',
  writes: true,
  params: z.object({
    name: refName.describe('The label'),
    ref: ref.describe('What it names'),
    move: z.boolean().optional().describe('False refuses a label that names another record'),
  }),
  positional: ['name', 'ref'],
  example: { name: 'rough-cut', ref: 'main' },
  run: writeLabel,
});

function listing(name: string, kind: 'branch' | 'label', description: string) {
  return defineCall({
    name,
    description,
    group: 'History',
    scope: 'project',
    params: z.object({}),
    run: (_, { project }) =>
      project.store.views.names().flatMap(({ kind: found, ...named }) => (found === kind ? [named] : [])),
  });
}

export const branches = listing('branches', 'branch', 'List the branches, each with its head and its last write.');
export const labels = listing('labels', 'label', 'List the labels, each with the edit that it names.');

export const head = defineCall({
  name: 'head',
  description: 'Give the edit that the branch points at.',
  group: 'History',
  scope: 'branch',
  params: z.object({}),
  run: (_, context) => context.project.store.log.get<EditRecord>(existingBranch(context).head),
});
