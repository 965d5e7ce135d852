import { join } from 'node:path';
import { defineAction, z } from 'cutlog';
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { markedSound, markedStill, markedVideo } from '../../../fixtures/index.mjs';
import { plugin, toolsFor } from './support/tools.js';

const bytes = (value) => Buffer.byteLength(JSON.stringify(value));
const TURN = { type: 'rotate', degrees: 90 };
const FLIP = { type: 'flip', direction: 'vertical' };
const tell = (run = () => {}) =>
  defineAction({
    type: 'acme.tell',
    description: 'Tell someone.',
    params: z.object({ whom: z.string() }),
    tier: 'irreversible',
    target: ({ whom }) => whom,
    run,
  });

describe('the list', () => {
  test('keeps its names, is small, and suits strict clients', async () => {
    const { tools, project } = await toolsFor({ edits: [plugin('acme.own')], actions: [tell()] });
    const names = (wanted) =>
      tools
        .filter(wanted)
        .map(({ name }) => name)
        .join(' ');
    expect(names(() => true)).toBe('import apply describe inspect look log diff move resolveNote export act job');
    expect(names(({ annotations }) => annotations.readOnlyHint)).toBe('describe inspect look log diff');
    expect(names(({ annotations }) => annotations.destructiveHint)).toBe('act');
    expect(names(({ inputSchema }) => inputSchema.required?.includes('expectLast'))).toBe('apply move');
    expect(names(({ inputSchema }) => inputSchema.type !== 'object')).toBe('');
    expect(bytes(tools)).toBeLessThan(16_000);
    expect(JSON.stringify(tools)).not.toMatch(/\$ref|\$schema|"type":\[|\\\\p\{/);
    const text = tools.map(({ description }) => description).join('\n');
    for (const { type } of await project.catalogue()) {
      if (type !== 'import' && type !== 'export') expect(text).toMatch(new RegExp(`\\b${type}(\\(|,|$)`, 'm'));
    }
  });

  test('names every edit within what clients show, with 20 more too, and keeps the common signatures', async () => {
    const edits = Array.from({ length: 20 }, (_, index) => plugin(`acme.another${index}`));
    const { tools } = await toolsFor({ edits });
    const { description, inputSchema } = tools.find(({ name }) => name === 'apply');
    expect(tools.filter((tool) => tool.description.length > 2048)).toEqual([]);
    expect(bytes(tools)).toBeLessThan(16_000);
    const types = inputSchema.properties.edits.items.properties.type.enum;
    expect(description.split(/[\s,(]+/)).toEqual(expect.arrayContaining(types));
    for (const type of ['trim', 'cut', 'crop', 'resize', 'text', 'captions', 'speed', 'volume', 'fade', 'loudness'])
      expect(description).toContain(`\n${type}(`);
  });

  test('gives the params of every built-in edit', async () => {
    const { tools } = await toolsFor();
    const { description, inputSchema } = tools.find(({ name }) => name === 'apply');
    const { description: overflow, items } = inputSchema.properties.edits;
    const lines = `${description}\n${overflow}`.split('\n');
    const signed = lines.map((line) => /^(\w+)\(/.exec(line)?.[1]);
    expect(signed).toEqual(expect.arrayContaining(items.properties.type.enum));
    const words = new Set(lines.filter((_, index) => signed[index]).flatMap((line) => line.match(/[A-Z]{3,}/g) ?? []));
    expect([...words].filter((word) => !description.includes(`\n${word} = `))).toEqual([]);
    for (const text of [overflow, items.properties.type.description]) expect(text.length).toBeLessThanOrEqual(2048);
  });

  test('describe lists the edits that no description has room for', async () => {
    const edits = Array.from({ length: 150 }, (_, index) => plugin(`acme.another${index}`));
    const { tools, call } = await toolsFor({ edits });
    expect(tools.filter((tool) => tool.description.length > 2048)).toEqual([]);
    const lines = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await call('describe', { offset });
      lines.push(...page.edits);
      offset = page.next;
    }
    expect(lines).toContain('acme.another149(level?) Does something of its own.');
  });

  test('stays small with many plugins, which describe explains', async () => {
    const { tools, call } = await toolsFor({
      edits: Array.from({ length: 25 }, (_, index) => plugin(`acme.e${index}`)),
    });
    expect(bytes(tools)).toBeLessThan(16_000);
    expect((await call('describe', { type: 'acme.e24' })).schema).toMatchObject({
      properties: { level: { type: 'number' } },
    });
    expect(await call('describe', { type: 'crop' })).toMatchObject({ example: { type: 'crop', aspect: '9:16' } });
    expect(await call('describe', { type: 'upload' })).toMatchObject({ tool: 'act', schema: { required: ['url'] } });
    expect((await call('describe', { type: 'crpo' })).summary).toContain('did you mean "crop"');
  });
});

describe('writes', () => {
  test('only blank starts a branch with no last', async () => {
    const { call } = await toolsFor();
    const edits = [
      { type: 'blank', width: 32, height: 24 },
      { type: 'insert', color: 'red' },
    ];
    expect((await call('apply', { edits })).error.message).toMatch('or null to start it with blank');
    const started = await call('apply', { edits, expectLast: null });
    expect(started).toMatchObject({ effect: { after: { duration: 3, width: 32 } } });
    expect(await call('apply', { edits: [FLIP], expectLast: null })).toMatchObject({
      error: { code: 'INVALID_PARAMS' },
      last: started.last,
    });
  });

  test('import, edit and export take three calls, and a dry run takes nothing', async () => {
    const { root, project, call } = await toolsFor();
    const { last } = await call('import', { source: 'photo.png' });
    expect(await call('apply', { edits: [FLIP], expectLast: last, dryRun: true })).toMatchObject({
      last,
      dryRun: true,
    });
    const applied = await call(
      'apply',
      { edits: [TURN], expectLast: last, why: 'upright' },
      { why: { toolCallId: 'c1' } },
    );
    expect(await call('export', { path: 'out.png' })).toMatchObject({ status: 'done', last: applied.last });
    expect(await sharp(join(root, 'out.png')).metadata()).toMatchObject({ width: 24, height: 32 });
    expect((await project.show(applied.last)).why).toEqual({ reason: 'upright', toolCallId: 'c1' });
  });

  test('a stale expectLast says what was missed', async () => {
    const { project, call } = await toolsFor();
    const { last } = await call('import', { source: 'photo.png' });
    const theirs = await project.branch('main').flip({ direction: 'vertical' }, { actor: 'person' });
    const error = { code: 'BRANCH_MOVED', retry: 'no', details: { missed: [{ id: theirs.id, actor: 'person' }] } };
    expect(await call('apply', { edits: [TURN], expectLast: last })).toMatchObject({ last: theirs.id, error });
    expect(await call('move', { type: 'undo', expectLast: last })).toMatchObject({ error });
  });

  test("a result that hands over a person's write as `last` says so", async () => {
    const { project, call } = await toolsFor();
    expect((await call('import', { source: 'photo.png' })).summary).not.toContain('Note');
    await project.branch('main').flip({ direction: 'vertical' }, { actor: 'person' });
    expect((await call('look')).summary).toContain('the last write on main is a flip by person');
  });

  test("retraced steps neither edit twice nor override a person's revert", async () => {
    const { project, call } = await toolsFor();
    const steps = async () => {
      const imported = await call('import', { source: 'photo.png' });
      const turned = await call('apply', { edits: [TURN], expectLast: imported.last });
      return call('apply', { edits: [FLIP], expectLast: turned.last });
    };
    await steps();
    await project.branch('main').revertTo('main~2', { actor: 'person' });
    const again = await steps();
    expect(again).toMatchObject({ replayed: true, current: false, summary: expect.stringContaining('moved on') });
    expect((await call('apply', { edits: [TURN], expectLast: again.last })).error?.code).toBe('BRANCH_MOVED');
    expect(await project.log()).toHaveLength(4);
  });

  test('each move says what is no longer true, and which actions were not undone', async () => {
    const { call, apply } = await toolsFor();
    const { head } = await call('import', { source: 'photo.png' });
    await apply(TURN, FLIP);
    const exported = await call('export', { path: 'out.png' });
    const move = async (type, args = {}) => call('move', { type, expectLast: (await call('log')).last, ...args });
    const gone = async (type, args?) => (await move(type, args)).noLongerTrue.map((edit) => edit.type);

    const reverted = await move('revert', { ref: head });
    expect(reverted.standing).toMatchObject([{ id: exported.id, type: 'export' }]);
    expect(reverted.summary).toContain(`No longer in force: rotate, flip. 1 action not undone: export ${exported.id}`);
    expect([await gone('undo'), await gone('redo'), await gone('undo')]).toEqual([[], ['rotate', 'flip'], []]);
    expect(await move('label', { name: 'both' })).toMatchObject({ branch: 'main', last: (await call('log')).last });
    expect(await gone('amend', { ref: 'main~1', params: { degrees: 180 } })).toEqual(['rotate']);
    expect(await gone('drop', { ref: 'main~1' })).toEqual(['rotate']);
    expect(await gone('pick', { ref: 'both~1' })).toEqual([]);
    expect(await gone('merge', { ref: 'both', prefer: 'ours' })).toEqual([]);
    const forked = await move('fork', { name: 'other', from: head });
    expect(forked).toMatchObject({ branch: 'other', last: forked.id, head });
    expect(await call('inspect', { ref: 'other' })).toMatchObject({ branch: 'other', last: forked.id, width: 32 });
  });

  test("nothing that an agent sends reaches a person's calls", async () => {
    const run = vi.fn();
    const { project, call, apply } = await toolsFor({ actions: [tell(run)] });
    const { last } = await call('import', { source: 'photo.png' });
    const request = { type: 'saga', params: { steps: [{ type: 'acme.tell', whom: 'all' }] } };
    const { id, command } = (await call('act', request)).approval;
    expect(command).toMatch(new RegExp(`^cutlog approve ${id} --project .*talk.cutlog$`));
    const before = await project.log();
    for (const type of ['approve', 'deny', 'settle', 'setPolicy', 'resume', 'act']) {
      const results = [
        await call('act', { type, params: { id } }),
        await call('act', { type: 'saga', params: { steps: [{ type, id }] } }),
        await call('move', { type, ref: id, expectLast: last }),
        await apply({ type, id }),
        await call('act', { ...request, actor: 'person' }),
      ];
      expect(results.map(({ error }) => error?.code)).toEqual(results.map(() => 'INVALID_PARAMS'));
    }
    expect(await project.log()).toEqual(before);
    await project.approve(id, { by: 'producer' });
    expect((await call('act', request)).status).toBe('done');
    expect(run).toHaveBeenCalledOnce();
  });
});

describe('results are small', () => {
  test('log finds the place in under 2 kB, however much has happened', async () => {
    const { project, call, apply } = await toolsFor({ actions: [tell()] });
    await call('import', { source: 'photo.png' });
    for (let index = 0; index < 15; index++) {
      await project.fork(`${'長'.repeat(30)}${index}`, { why: 'é'.repeat(5000) });
      await project.act('acme.tell', { whom: `${index}`.repeat(200) });
    }
    const { last } = await apply(TURN, FLIP);
    await project.halt({ reason: 'x'.repeat(5000) });
    const log = await call('log');
    expect(bytes(log)).toBeLessThan(2000);
    expect(log).toMatchObject({
      last,
      totals: { branches: 16, pending: 15 },
      summary: expect.stringContaining('halted'),
    });
    expect([log.branches[0].name, log.pending[0].status]).toEqual(['main', 'pending']);
    expect(log.records.slice(0, 2)).toMatchObject([{ type: 'halt' }, { id: last, endsBatch: 'rotate, flip' }]);
    expect((await call('log', { offset: log.next, limit: 1 })).records).toHaveLength(1);
  });

  test("an export's summary gives its first warning", async () => {
    const { root, call, apply } = await toolsFor();
    await markedSound({ path: join(root, 'talk.wav'), seconds: 1 });
    await call('import', { source: 'talk.wav' });
    await apply({ type: 'fade', in: 0.2 });
    const { summary } = await call('export', { path: 'cut.otio', wait: 60 });
    expect(summary).toContain('; warning: OpenTimelineIO cannot carry the fades');
  });

  test('an export says why frames were encoded', { tags: ['slow'] }, async () => {
    const { root, call, apply } = await toolsFor();
    await markedVideo({ path: join(root, 'talk.mp4'), frames: 5, sound: false });
    await call('import', { source: 'talk.mp4' });
    await apply(FLIP);
    const { effect } = await call('export', { path: 'out.mp4', wait: 60 });
    expect(effect.stats.reasons).toEqual([{ reason: 'edited', frames: 5, hint: expect.stringContaining('flip') }]);
  });

  test('long lists are cut short in a write, and paged in a read', { tags: ['slow'] }, async () => {
    const { root, call, apply } = await toolsFor();
    await markedSound({ path: join(root, 'talk.wav'), seconds: 6 });
    await call('import', { source: 'talk.wav' });
    expect((await call('look')).summary).toMatch(/^waveform/);
    expect(await call('inspect', { what: 'analysis' })).toMatchObject({ loudness: { lufs: expect.any(Number) } });
    const spans = Array.from({ length: 500 }, (_, index) => ({ start: index / 100, end: index / 100 + 0.004 }));
    await apply({ type: 'transcript', words: spans.map((span, index) => ({ ...span, text: `w${index}` })) });
    const pages = async (name, args, list) => {
      const page = await call(name, args);
      expect(bytes(page)).toBeLessThan(10_000);
      return [...page[list], ...(page.next ? await pages(name, { ...args, offset: page.next }, list) : [])];
    };
    expect((await pages('inspect', { what: 'words' }, 'words')).map(({ text }) => text)).toEqual(
      spans.map((_, index) => `w${index}`),
    );

    const cut = await apply({ type: 'cut', ranges: spans });
    expect(bytes(cut)).toBeLessThan(3000);
    expect(cut.effect).toMatchObject({ totals: { removed: 500 }, changed: ['time'] });
    expect(await pages('diff', { a: 'main~1', b: 'main' }, 'removed')).toHaveLength(500);
    expect(await pages('inspect', { what: 'timeline' }, 'clips')).toHaveLength(500);
    for (const what of ['record', 'blame', 'branches', 'actions']) {
      const result = await call('inspect', { what });
      expect([result.error, bytes(result) < 12_000, JSON.stringify(result).includes('"ops"')]).toEqual([
        undefined,
        true,
        false,
      ]);
    }
  });

  test('a picture is scaled down, and says so', async () => {
    const { root, call } = await toolsFor();
    await markedStill({ path: join(root, 'large.png'), width: 1536, height: 200 });
    await call('import', { source: 'large.png' });
    const { image, summary } = await call('look');
    expect(await sharp(Buffer.from(image.data, 'base64')).metadata()).toMatchObject({ format: 'jpeg', width: 768 });
    expect(summary).toContain('shown at 768x100');
  });
});
