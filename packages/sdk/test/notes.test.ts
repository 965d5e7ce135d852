import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOMParser } from '@xmldom/xmldom';
import { beforeAll, describe, expect, test } from 'vitest';
import { markedStill, markedVideo } from '../../../fixtures/index.mjs';
import { opened, projectOf } from './support/projects.js';
import { toolsFor } from './support/tools.js';

const SLOW = { tags: ['slow'] };
const codeOf = (calling) => calling.then(() => 'no error').catch(({ code }) => code);

let clip: string;
beforeAll(async () => {
  clip = await markedVideo({ rate: 10, seconds: 10, sound: false });
});

async function noted(params, options?) {
  const made = await projectOf(clip, options);
  const { id } = await made.main.note({ text: 'This bit', ...params });
  const on = async (ref = 'main') => (await made.project.notes(ref)).find((note) => note.id === id);
  return { ...made, id, on };
}

describe('a note stays on its material', () => {
  test('through cuts, speed, rebases and a merge, and says when it is cut', async () => {
    const { project, main, on } = await noted({ at: '0:04', end: '60f' });
    await project.fork('other');
    const first = await main.cut({ ranges: ['0..1'] });
    expect([await on(), await on('other')]).toMatchObject([
      { start: 3, end: 5, status: 'open' },
      { start: 4, end: 6 },
    ]);
    await main.cut({ ranges: ['2.5..3.5'] });
    expect(await on()).toMatchObject({ start: 2.5, end: 4 });
    await main.amend(first.id, { ranges: ['0..2'] });
    expect(await on()).toMatchObject({ start: 1.5, end: 3 });
    await main.cut({ ranges: ['1..4'] });
    expect(await on()).toMatchObject({ start: null, end: null, cut: true, near: 1 });
    await main.undo();
    await project.branch('other').speed({ start: 5, end: 6, factor: 2 });
    await main.merge('other');
    expect(await on()).toMatchObject({ start: 1.5, end: 2.5 });
    expect(await on()).not.toHaveProperty('cut');
  });

  test('on the copy that was marked, and whole where it is repeated later', async () => {
    const { project, main, on } = await noted({ at: 4, end: 7 });
    await main.keep({ ranges: ['5..6', '0..10'] });
    expect(await on()).toMatchObject({ start: 5, end: 8 });
    for (const at of [0.5, 6.5]) await main.note({ at, text: `at ${at}` });
    const starts = async () =>
      Object.fromEntries((await project.notes('main')).map(({ text, start }) => [text, start]));
    await main.cut({ ranges: ['2..3'] });
    expect(await starts()).toMatchObject({ 'at 0.5': 0.5, 'at 6.5': 5.5 });
    await main.cut({ ranges: ['0..1'] });
    expect(await starts()).toMatchObject({ 'at 0.5': null, 'at 6.5': 4.5 });
    await main.revertTo('source');
    expect(await starts()).toMatchObject({ 'at 0.5': 5.5, 'at 6.5': 5.5 });
  });

  const keep = (...ranges) => ({ ranges });
  test.for([
    [keep('5..6', '0..10'), { at: 5.5 }, [6.5, 6.5]],
    [keep('4..7', '0..10'), { at: 4, end: 7 }, [7, 10]],
    [keep('5..6', '4..10'), { at: 4, end: 7 }, [1, 4]],
    [keep('4..7', '0..5'), { at: 4, end: 7 }, [0, 3]],
  ])('after keep %j, on the playing that is whole and in its place', async ([params, times, [start, end]]) => {
    const { main, on } = await noted(times);
    await main.keep(params);
    expect(await on()).toMatchObject({ start, end });
    expect(await on()).not.toHaveProperty('parts');
  });

  test('behind a cold open that is amended, or made anew', async () => {
    const { project, main } = await projectOf(clip);
    const { id } = await main.keep(keep('5..6', '0..10'));
    await main.note({ at: 6.3, end: 6.9, text: 'In the body' });
    const places = [];
    for (const ranges of [keep('2..3', '0..10'), keep('5..5.5', '0..10'), keep('0..10', '5..6')]) {
      await main.amend(id, ranges);
      places.push(...(await project.notes('main')));
    }
    await main.revertTo('source');
    await main.apply([
      { type: 'keep', ...keep('5..6', '0..10') },
      { type: 'cut', ranges: ['0..1'] },
    ]);
    places.push(...(await project.notes('main')));
    expect(places.map(({ start, end }) => `${start}..${end}`)).toEqual([
      '6.3..6.9',
      '5.8..6.4',
      '5.3..5.9',
      '5.3..5.9',
    ]);
  });

  test('in a transition that is reversed, and over a frame of it that is held', async () => {
    const { project, main, on } = await noted({ at: 1, end: 3 });
    const card = await main.insert({ source: clip, sourceEnd: 3, at: 5 });
    await main.note({ at: 5.2, text: 'Early in the insert' });
    await main.amend(card.id, { transition: 'dissolve' });
    await main.reverse();
    expect((await project.notes('main'))[0]).toMatchObject({ text: 'Early in the insert', start: 7.2 });
    await main.freeze({ at: 10, duration: 2 });
    expect(await on()).toMatchObject({ start: 9, end: 13 });
    expect(await on()).not.toHaveProperty('parts');
    await main.note({ at: 12, text: 'After the hold' });
    expect((await project.notes('main')).at(-1)).toMatchObject({ text: 'After the hold', start: 12 });
  });

  test('in parts after a reordering, and on an insert until that is dropped', async () => {
    const { project, main, on } = await noted({ at: 4, end: 6 });
    await main.keep({ ranges: ['5..', '..5'] });
    expect((await on()).parts).toEqual([
      { start: 0, end: 1 },
      { start: 9, end: 10 },
    ]);
    await main.undo();
    const graded = await main.grade({ saturation: 0 });
    const card = await main.insert({ color: 'red', at: 2, duration: 1 });
    await main.note({ at: 2.5, text: 'Blue' });
    await main.drop(graded.id);
    expect((await project.notes('main'))[0]).toMatchObject({ text: 'Blue', start: 2.5, end: 2.5 });
    await main.drop(card.id);
    expect((await project.notes('main'))[0]).toMatchObject({ text: 'Blue', cut: true, near: 2 });
  });

  test('on a frame that is slowed, or that a fast clip steps over', async () => {
    const { project, main, on } = await noted({ at: 4.1 });
    await main.speed({ factor: 0.25 });
    await main.note({ at: 8.3, text: 'The last showing of frame 20' });
    const starts = async (ref) => (await project.notes(ref)).map(({ start }) => start);
    expect([await starts('main'), await starts('main~1')]).toEqual([
      [8.3, 16.4],
      [2, 4.1],
    ]);
    await main.speed({ factor: 16 });
    expect(await on()).toMatchObject({ start: 1.1, end: 1.1 });
  });

  test('through a relink to another frame rate', SLOW, async () => {
    const { project, main, on, beside } = await noted({ at: 4, end: 6 });
    await main.cut({ ranges: ['0..1'] });
    await project.export('main', beside('proxy.otio'));
    await project.branch('returned').import(beside('proxy.otio'));
    await main.relink({ source: await markedVideo({ rate: 20, seconds: 10, sound: false }) });
    expect(await on()).toMatchObject({ start: 3, end: 5 });
    await main.note({ at: 7, end: 8, text: 'On the full file' });
    expect(await project.notes('returned')).toMatchObject([{ start: 3 }, { start: 7, end: 8 }]);
  });
});

test('times take every spelling and asOf, and a still has none', async () => {
  const { project, main } = await projectOf(clip);
  await main.cut({ ranges: ['0..2'] });
  for (const times of [{ at: 5, asOf: 'source' }, { at: -1 }, { at: 8 }]) await main.note({ text: 'x', ...times });
  const photo = project.branch('photo');
  await photo.import(await markedStill());
  await photo.note({ text: 'Warmer', at: '0:00' });
  expect((await project.notes('main')).map(({ start }) => start)).toEqual([3, 7, 7.9]);
  expect(await project.notes('photo')).toMatchObject([{ text: 'Warmer', start: null, end: null }]);
  const refused = [{ at: 9 }, { at: 2, end: 1 }, {}, { at: 1, text: ' ' }, { at: 1, text: 'x'.repeat(10_001) }];
  const codes = await Promise.all(refused.map((params) => codeOf(main.note({ text: 'x', ...params }))));
  expect(codes).toEqual(['OUT_OF_RANGE', ...Array(4).fill('INVALID_PARAMS')]);
  expect(await codeOf(photo.note({ text: 'x', at: 1 }))).toBe('UNSUPPORTED');
  expect(await codeOf(project.resolveNote((await main.head()).id))).toBe('UNKNOWN_REF');
});

test('a note is no step, passes a halt and a spent budget, and is written once for a key', async () => {
  const { project, main, imported } = await projectOf(clip, { run: 'one' });
  await project.setPolicy({ budget: { writes: 2 } });
  const request = { at: 1, text: 'Once', key: 'k' };
  const { id } = await main.note(request);
  await main.cut({ ranges: ['0..1'] }, { expectLast: imported.id });
  expect(await codeOf(main.flip({ direction: 'vertical' }))).toBe('BUDGET_EXCEEDED');
  await project.halt();
  await main.note({ at: 2, text: 'Halted' });
  await main.note({ at: 2, text: 'Unwritten', dryRun: true });
  expect(await codeOf(project.resolveNote(id))).toBe('HALTED');
  await main.undo();
  expect((await main.head()).id).toBe(imported.id);
  expect((await project.verify({ repair: true })).ok).toBe(true);
  expect(await main.note(request)).toMatchObject({ id, replayed: true });
  expect(await codeOf(main.note({ ...request, at: 2 }))).toBe('KEY_CONFLICT');
  expect((await project.notes('main')).map(({ text }) => text)).toEqual(['Once', 'Halted']);
  expect(await project.status('main')).toMatchObject({
    notes: { open: 2, resolved: 0 },
    halt: expect.stringMatching(/halted/),
  });
});

test('each branch has its own keys for notes', async () => {
  const { project } = await noted({ at: 1, key: 'k' });
  await project.fork('other');
  await project.branch('other').note({ at: 2, text: 'Another', key: 'k' });
  expect(await project.notes('main')).toHaveLength(2);
});

describe('an answer', () => {
  test('is resolved, reopened and accepted', async () => {
    const { project, main, imported, id, on } = await noted({ at: 4 });
    const first = await main.grade({ saturation: 0.5 });
    await project.resolveNote(id.slice(0, 6), { why: 'Paler', actor: 'agent' });
    expect((await on()).answer).toEqual({ edit: first.id, before: imported.id, why: 'Paler', actor: 'agent' });
    expect((await project.resolveNote(id, { why: 'Paler' })).replayed).toBe(true);
    await project.reopenNote(id, { text: 'More' });
    expect(await on()).toMatchObject({ status: 'open', text: 'This bit', replies: [{ text: 'More' }] });
    const second = await main.grade({ saturation: 0 });
    await project.resolveNote(id, { edit: second.id });
    await project.acceptNote(id);
    expect(await on()).toMatchObject({ status: 'accepted', answer: { edit: second.id, before: first.id } });
    expect(await codeOf(project.resolveNote(id))).toBe('CONFLICT');
    expect(await project.notes('main', { status: 'open' })).toEqual([]);
  });

  test('counts only where its edit is in force, under any id', async () => {
    const { project, main, id, on } = await noted({ at: 4 });
    const flipped = await main.flip({ direction: 'vertical' });
    await project.fork('fix');
    const fix = await project.branch('fix').grade({ saturation: 0 });
    await project.resolveNote(id, { edit: 'fix' });
    expect(await on()).toMatchObject({ status: 'open', answerElsewhere: { edit: fix.id } });
    await main.cut({ ranges: ['0..1'] });
    await main.merge('fix');
    await main.drop(flipped.id);
    expect((await on()).status).toBe('resolved');
    await main.drop(fix.id);
    expect([(await on()).status, (await on('fix')).status]).toEqual(['open', 'resolved']);
    await project.acceptNote(id, { ref: 'main' });
    expect((await on()).status).toBe('accepted');
  });

  test('may be given on each version, and is accepted on each', async () => {
    const { project, main, id, on } = await noted({ at: 4 });
    await project.fork('short');
    const short = project.branch('short');
    const statuses = async () => [(await on()).status, (await on('short')).status];
    expect((await short.resolveNote(id)).effect.summary).toContain('with no edit');
    const theirs = await short.grade({ saturation: 0 });
    await short.resolveNote(id);
    expect(await statuses()).toEqual(['open', 'resolved']);
    const ours = await main.grade({ saturation: 0.1 });
    await main.resolveNote(id);
    expect([(await on()).answer.edit, (await on('short')).answer.edit]).toEqual([ours.id, theirs.id]);
    await project.acceptNote(id, { ref: 'short' });
    expect(await statuses()).toEqual(['resolved', 'accepted']);
    await project.reopenNote(id);
    expect(await statuses()).toEqual(['open', 'open']);
  });

  test.for(['drop', 'amend', 'move', 'undo'])('made by %s no longer counts once that is taken back', async (move) => {
    const { project, main } = await projectOf(clip);
    const flipped = await main.flip({ direction: 'vertical' });
    const graded = await main.grade({ saturation: 0 });
    const { id } = await main.note({ at: 1, text: 'Grey' });
    const args = {
      drop: [graded.id],
      amend: [graded.id, { saturation: 2 }],
      move: [graded.id, { before: flipped.id }],
    };
    await main[move](...(args[move] ?? []));
    await project.resolveNote(id);
    expect((await project.notes('main'))[0].status).toBe('resolved');
    await main.revertTo(graded.id);
    expect((await project.notes('main'))[0].status).toBe('open');
  });
});

test('a purge takes the text of the notes on its source', SLOW, async () => {
  const { project, main, imported, path, id, on } = await noted({ at: 4, text: 'Cut "xyzzy"' });
  await project.resolveNote(id, { why: 'xyzzy stays' });
  await project.reopenNote(id, { text: 'No xyzzy' });
  await main.insert({ color: 'red', duration: 1 });
  await main.note({ at: 10.5, text: 'Blue' });
  const [sha256] = imported.effect.reads;
  const pending = await project.purge(sha256);
  expect(pending.effect.removes).toContain('the text of 1 note');
  await project.approve(pending.id);
  await project.purge(sha256);
  await project.gc();
  expect(await on()).toMatchObject({ text: '', erased: true, start: 4 });
  expect((await project.notes('main'))[1].text).toBe('Blue');
  const logs = readdirSync(path).filter((name) => /^log\.db(-wal)?$/.test(name));
  expect(logs.map((name) => readFileSync(join(path, name), 'latin1')).join()).not.toContain('xyzzy');
  expect((await project.verify()).problems).toEqual([]);
});

test('notes go out as markers, as text, and the timeline still imports', SLOW, async () => {
  const text = 'Cut <b> & "é" ]]>\n002  AX V C\n* FROM CLIP NAME: other.mp4';
  const { project, main, beside } = await noted({ at: 4, end: 6, text });
  await main.note({ at: 0.5, text: 'Gone' });
  await main.cut({ ranges: ['0..1'] });
  const exported = async (format, ref = 'main') => {
    const { effect } = await project.export(ref, beside(`${ref}.${format}`));
    expect(effect.warnings.join()).toContain('the open note "Gone"');
    return readFileSync(beside(`${ref}.${format}`), 'utf8');
  };
  const markersIn = async (format) => [
    ...new DOMParser().parseFromString(await exported(format), 'text/xml').getElementsByTagName('marker'),
  ];
  const fieldsOf = (marker) => ['name', 'in', 'out'].map((name) => marker.getElementsByTagName(name)[0].textContent);
  expect((await markersIn('xml')).map(fieldsOf)).toEqual([[text, '30', '50']]);
  const attributesOf = (marker) => ['value', 'completed', 'duration'].map((name) => marker.getAttribute(name));
  expect((await markersIn('fcpxml')).map(attributesOf)).toEqual([[text, '0', '2s']]);
  expect(await exported('edl')).toMatch(/^\* LOC: \d\d:00:03:00 RED +Cut <b> .* other\.mp4\r?$/m);
  await exported('otio');

  const other = await opened(beside('other.cutlog'));
  for (const format of ['otio', 'edl']) {
    await other.branch(format).import(beside(`main.${format}`));
    const { markers, clips } = await other.timeline(format);
    expect([markers, clips.length]).toMatchObject([[{ start: 3, name: expect.stringMatching(/^Cut <b>/) }], 1]);
    await project.branch(format).import(beside(`main.${format}`));
    const again = JSON.parse(await exported('otio', format)).tracks.markers;
    expect(again.map(({ name }) => name)).toEqual([text]);
    expect((await project.notes(format)).at(-1)).toMatchObject({ text, start: 3, end: 5 });
  }
});

test('a note in parts has a marker on each', async () => {
  const { project, main, beside } = await noted({ at: 4, end: 6 });
  await main.keep({ ranges: ['5..', '..5'] });
  await project.export('main', beside('cut.otio'));
  const { markers } = JSON.parse(readFileSync(beside('cut.otio'), 'utf8')).tracks;
  const frames = markers.map(({ marked_range: { start_time, duration } }) => [start_time.value, duration.value]);
  expect(frames).toEqual([
    [0, 10],
    [90, 10],
  ]);
});

test('an agent learns of notes from any tool, and can resolve but not accept them', async () => {
  const { project, tools, call } = await toolsFor();
  const { last } = await call('import', { source: 'photo.png' });
  const { id } = await project.branch('main').note({ text: 'Upside down', actor: 'producer' });
  const applied = await call('apply', { edits: [{ type: 'rotate', degrees: 180 }], expectLast: last });
  expect([applied.error, applied.openNotes]).toEqual([undefined, 1]);
  expect(applied.summary).toContain('1 open note');
  const listed = await call('inspect', { what: 'notes' });
  expect(listed.notes).toMatchObject([{ id, text: 'Upside down', actor: 'producer' }]);
  expect(listed.summary).not.toContain('Upside');
  const resolved = await call('resolveNote', { id, why: 'Turned it' });
  expect([resolved.last, resolved.openNotes]).toEqual([applied.last, undefined]);
  expect(await project.notes('main')).toMatchObject([
    { answer: { edit: applied.last, why: 'Turned it', actor: 'agent' } },
  ]);
  expect(JSON.stringify(tools)).not.toMatch(/acceptNote|reopenNote/);
});
