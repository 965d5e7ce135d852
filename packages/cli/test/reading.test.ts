import { defineEdit } from 'cutlog';
import { describe, expect, test } from 'vitest';
import { EditCatalogue, parseParams } from '#core';
import { allCalls, CALLS, expand, z } from '#sdk';
import { parseCommand } from '../src/parse/program.js';
import { exampleOf, syntaxOf } from '../src/parse/syntax.js';
import { parseInline, readJsonFile } from '../src/read/json.js';
import { readRequest } from '../src/read/params.js';

const odd = defineEdit({
  type: 'acme.oddOne',
  description: 'Takes every form of param.',
  params: z
    .object({
      noSound: z.boolean(),
      plate: z.union([z.boolean(), z.string()]),
      tags: z.array(z.string()),
      edge: z.object({ width: z.number() }),
      title: z.string(),
    })
    .partial(),
  resolve: () => [],
});
const calls = allCalls(new EditCatalogue([odd]));

async function jobsOf(line, branches = []) {
  const typed = parseCommand(Array.isArray(line) ? line : line.split(' '), calls);
  return { call: typed.syntax.call, jobs: expand(typed.syntax.call, await readRequest(typed), branches) };
}

async function paramsOf(line) {
  const { call, jobs } = await jobsOf(line);
  return parseParams(call.params, jobs.params, call.name);
}

test.each([
  ['trim --start -5', { start: -5 }],
  ['cut -5.. ..0:01 --as-of source', { ranges: [{ start: -5 }, { end: '0:01' }], asOf: 'source' }],
  [
    'cut --ranges [{"start":1,"end":2}] --ranges 3..4',
    {
      ranges: [
        { start: 1, end: 2 },
        { start: 3, end: 4 },
      ],
    },
  ],
  ['rotate 90', { degrees: 90 }],
  ['rotate --degrees 90', { degrees: 90 }],
  ['transcode --no-copy --keep-metadata --fps 25', { copy: false, keepMetadata: true, fps: 25 }],
  ['import -- -odd.mp4', { source: '-odd.mp4' }],
  ['export a.mp4', { ref: 'main', path: 'a.mp4' }],
  ['export a.mp4 --ref v', { ref: 'v', path: 'a.mp4' }],
  ['export v a.mp4', { ref: 'v', path: 'a.mp4' }],
  ['export {name}.png --branch photos/a', { ref: 'photos/a', path: 'a.png' }],
  ['--branch v frame -0:02', { ref: 'v', time: '-0:02' }],
  ['facts v', { ref: 'v' }],
  ['label rough --branch v', { name: 'rough', ref: 'v' }],
  ['fork w --branch v', { name: 'w', from: 'v' }],
  ['diff --a x y', { a: 'x', b: 'y' }],
  ['log', {}],
  ['log --branch v --actor ann', { ref: 'v', actor: 'ann' }],
  ['apply {"type":"flip"}', { edits: [{ type: 'flip' }] }],
  ['apply {"edits":[1]}', { edits: [1] }],
  ['acme.odd-one --no-sound --plate --title {name}', { noSound: true, plate: true, title: '{name}' }],
  [
    'acme.odd-one --plate red --tags a --tags [b] --edge {"width":2}',
    { plate: 'red', tags: ['a', '[b]'], edge: { width: 2 } },
  ],
])('%s', async (line, params) => {
  expect(await paramsOf(line)).toEqual(params);
});

test.each(calls.map((call) => [exampleOf(syntaxOf(call)), call]))(
  'the example %s means what was declared',
  async (line, call) => {
    const words = line.match(/'[^']*'|\S+/g).map((word) => word.replace(/^'|'$/g, ''));
    expect(await paramsOf(words.slice(1))).toMatchObject(call.example ?? {});
  },
);

test.each([
  ['[\r\n  {"a": 1},\r\n]', 'unexpected "]" at line 3, column 1'],
  ['{"a":\n nope}', 'unexpected "o" at line 2, column 3'],
  ['[1,\n2', 'it ends too soon at line 2, column 2'],
])('a fault in JSON is placed: %j', (text, said) => {
  expect(() => parseInline(text, '--edits')).toThrow(said);
});

describe('many', () => {
  test('file names become branch names, and those that collide are all refused', async () => {
    const { jobs } = await jobsOf([
      'import',
      'Red shoe (2).jpg',
      'a.jpg',
      './a.jpg',
      'b.jpg',
      'b.png',
      '$.png',
      '--branch',
      'p/{name}',
    ]);
    expect(jobs.map(({ branch, error }) => [branch, error?.code])).toEqual([
      ['p/Red-shoe-2', undefined],
      ['p/a', undefined],
      ['p/b', 'CONFLICT'],
      ['p/b', 'CONFLICT'],
      ['p/_', undefined],
    ]);
  });

  test('a name fills a path without leaving its folder', async () => {
    const { jobs } = await jobsOf('export out/{name}.png --ref p/*', ['main', 'p/a', 'p/x/b', 'p/../c']);
    expect(jobs.map(({ params }) => params)).toEqual([
      { ref: 'p/a', path: 'out/a.png' },
      { ref: 'p/x/b', path: 'out/x/b.png' },
      { ref: 'p/../c', path: 'out/_/c.png' },
    ]);
  });

  test('one path for several branches, or a glob with no match, is refused', async () => {
    await expect(jobsOf('export a.png --branch p/?', ['p/a', 'p/b'])).rejects.toThrow('a pattern with {name}');
    await expect(jobsOf('undo --branch p/*x', ['p/a'])).rejects.toMatchObject({ code: 'UNKNOWN_REF' });
  });

  test('a call that has no use for a branch runs once', () => {
    expect(expand(CALLS.verify, { branch: '*', params: {} }, ['a', 'b'])).toEqual({ branch: '*', params: {} });
  });
});

test.each([
  ['resize --widht 3', "Unknown option '--widht'; did you mean --width?"],
  ['resize --brnach=a', "Unknown option '--brnach=a'; did you mean --branch?"],
  ['--jsno', "Unknown option '--jsno'; did you mean --json?"],
  ['reszie', "Unknown command 'reszie'; did you mean resize?"],
  ['resize --reason x', "Unknown option '--reason'"],
  ['text --fit', "Unknown option '--fit'"],
  ['fit', "Unknown command 'fit'"],
])('only a near miss is suggested for `%s`', (line, message) => {
  expect(() => parseCommand(line.split(' '), calls)).toThrow(expect.objectContaining({ message }));
});

test('a key that is given in place of a file is not repeated', async () => {
  const error = await readJsonFile('-----BEGIN PRIVATE KEY-----\nc2VjcmV0').catch((error) => error);
  expect(error.code).toBe('INVALID_PARAMS');
  expect(JSON.stringify([error.message, error.details])).not.toContain('c2VjcmV0');
});
