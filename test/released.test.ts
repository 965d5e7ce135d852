import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { openProject } from 'cutlog';
import { expect, onTestFinished, test } from 'vitest';
import { framesShown, probe, tempFolder } from '../fixtures/index.mjs';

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

  expect(await framesShown(await project.render('main'))).toEqual(expected.frames);
  for (const branch of ['dressed', 'photo']) {
    const { width, height } = await project.facts(branch);
    expect((await probe((await project.render(branch)).path)).video).toMatchObject({ width, height });
  }
  await expect(project.render('purged')).rejects.toThrow('has been purged');

  const [grade] = await project.log({ ref: 'dressed', type: 'grade' });
  expect((await project.branch('dressed').drop(grade.id)).effect.changed).toEqual(['picture']);
});

test('every type of record is in a kept project; if not, add it to every-record.mjs and keep a new one', async () => {
  const projects = await Promise.all(KEPT.map((name) => opened(copyOf(name))));
  const kept = (await Promise.all(projects.map((project) => project.log()))).flat().map(({ type }) => type);
  const others = ['approve', 'deny', 'settle', 'compensate', 'policy', 'halt', 'resume', 'saga', 'refusal'];
  const types = [...(await projects[0].catalogue()).map(({ type }) => type), ...others];
  expect(types.filter((type) => !kept.includes(type))).toEqual([]);
});

test('no public name, flag or result field has gone, and `node scripts/keep-release.mjs` has recorded the new', async () => {
  const script = fileURLToPath(new URL('../scripts/keep-release.mjs', import.meta.url));
  const now = (await promisify(execFile)(process.execPath, [script, '--print'])).stdout.split('\n');
  const promised = readFileSync(join(RELEASED, 'surface.txt'), 'utf8').trim().split('\n');
  expect({ gone: promised.filter((name) => !now.includes(name)) }).toEqual({ gone: [] });
  expect({ unrecorded: now.filter((name) => !promised.includes(name)) }).toEqual({ unrecorded: [] });
});
