import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openProject } from 'cutlog';
import { expect, onTestFinished, test } from 'vitest';
import { distance, framesShown, probe, tempFolder } from '../fixtures/index.mjs';
import { sampled } from '../fixtures/sampled.mjs';

const RELEASED = fileURLToPath(new URL('../fixtures/released', import.meta.url));
const KEPT = readdirSync(RELEASED).filter((name) => name.startsWith('format-'));

async function opened(folder) {
  const project = await openProject(folder);
  onTestFinished(() => project.close());
  return project;
}

function copyOf(name) {
  const folder = tempFolder();
  cpSync(join(RELEASED, name), folder, { recursive: true });
  return folder;
}

test.for(KEPT)('the kept project %s opens whole, renders and can be edited', async (name) => {
  const project = await opened(copyOf(name));
  const expected = JSON.parse(readFileSync(join(RELEASED, name, 'expected.json'), 'utf8'));
  expect(await project.verify()).toMatchObject(expected.log);
  expect(await project.actions()).toMatchObject(expected.actions);
  for (const { id, kind, effect } of await project.log()) {
    if (kind === 'edit') expect(await project.facts(id)).toMatchObject(effect.after);
  }
  for (const [branch, clips] of Object.entries(expected.clips))
    expect(await project.timeline(branch)).toMatchObject({ clips });
  expect(await project.words('main')).toEqual(expected.words);
  for (const [branch, notes] of Object.entries(expected.notes ?? {}))
    expect(await project.notes(branch)).toMatchObject(notes);

  expect(await framesShown(await project.render('main'))).toEqual(expected.frames);
  for (const branch of ['dressed', 'photo']) {
    const { width, height } = await project.facts(branch);
    expect((await probe((await project.render(branch)).path)).video).toMatchObject({ width, height });
  }
  await expect(project.render('purged')).rejects.toThrow('has been purged');

  const [grade] = await project.log({ ref: 'dressed', type: 'grade' });
  expect((await project.branch('dressed').drop(grade.id)).effect.changed).toEqual(['picture']);
});

/** In levels of 255, and in decibels: room for another build of an encoder, but not for another edit. */
const TOLERANCES = { colours: 4, levels: 0.5 };

async function shifted(project, name) {
  const pinned = JSON.parse(readFileSync(join(RELEASED, name, 'sampled.json'), 'utf8'));
  const now = await sampled(project);
  return Object.entries(TOLERANCES).flatMap(([kind, most]) =>
    Object.entries(pinned[kind])
      .filter(([at, values]) => now[kind][at]?.length !== values.length || distance(values, now[kind][at]) > most)
      .map(([at]) => `${kind} of ${at}`),
  );
}

test.for(KEPT)('the kept project %s looks and sounds as it did', async (name) => {
  expect(await shifted(await opened(copyOf(name)), name)).toEqual([]);
});

test.for(['grade', 'overlay', 'fade', 'mix', 'text', 'blur', 'volume'])(
  'the pinned colours and levels would notice a lost %s',
  { tags: ['slow'] },
  async (type) => {
    const project = await opened(copyOf('format-1'));
    const [edit] = await project.log({ ref: 'dressed', type });
    await project.branch('dressed').drop(edit.id);
    expect(await shifted(project, 'format-1')).not.toEqual([]);
  },
);

test('every type of record is in a kept project; if not, add it to every-record.mjs and keep a new one', async () => {
  const projects = await Promise.all(KEPT.map((name) => opened(copyOf(name))));
  const kept = (await Promise.all(projects.map((project) => project.log()))).flat().map(({ type }) => type);
  const others = ['approve', 'deny', 'settle', 'compensate', 'policy', 'halt', 'resume', 'saga', 'refusal'];
  const types = [...(await projects[0].catalogue()).map(({ type }) => type), ...others];
  expect(types.filter((type) => !kept.includes(type))).toEqual([]);
});
