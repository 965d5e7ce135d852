// Keeps a project in fixtures/released, which every later release must open:
// `npm run build && node scripts/keep-release.mjs NAME`.
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openProject } from 'cutlog';
import { useEverything } from '../fixtures/every-record.mjs';
import { framesShown, tempFolder } from '../fixtures/index.mjs';
import { sampled } from '../fixtures/sampled.mjs';
import { inRoot } from './commands.mjs';
import { findServer } from './servers.mjs';

const [name] = process.argv.slice(2);
const [released, folder] = [inRoot('fixtures/released'), tempFolder()];
if (!name?.startsWith('format-')) throw new Error('Give the project a name such as format-2b');
if (existsSync(join(released, name))) throw new Error(`${name} is kept already, and a kept project never changes`);

process.env.CUTLOG_WHISPER ??= findServer('whisper-cli') ?? 'whisper-cli';
const project = await openProject(join(folder, 'project'), { actor: 'agent' });
await useEverything(project, folder);
const expected = { log: await project.verify(), actions: await project.actions(), clips: {}, notes: {} };
for (const branch of await project.branches())
  expected.clips[branch.name] = (await project.timeline(branch.name)).clips;
expected.frames = await framesShown(await project.render('main'));
expected.words = await project.words('main');
for (const branch of ['cuts', 'photo', 'purged']) expected.notes[branch] = await project.notes(branch);
const samples = await sampled(project);
await project.close();

for (const entry of ['log.db', 'sources', 'kept']) {
  cpSync(join(folder, 'project', entry), join(released, name, entry), { recursive: true });
}
writeFileSync(join(released, name, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`);
writeFileSync(join(released, name, 'sampled.json'), `${JSON.stringify(samples)}\n`);
