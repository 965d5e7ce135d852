// `npm start [-- my.mp4]`: edits a clip, forks it, reverts, prints the difference and exports both branches.
import { mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CutlogError, openProject } from 'cutlog';
import { markedVideo } from '../fixtures/marked.mjs';
import { inRoot } from './commands.mjs';

const FOLDER = inRoot('demo-output');
const PROJECT = join(FOLDER, 'demo.cutlog');
const LONGEST_SECONDS = 20;

function show(record) {
  console.log(`  ${record.id}  ${record.branch.padEnd(8)}  ${record.type.padEnd(6)}  ${record.effect.summary}`);
  return record;
}

async function sourceClip([given]) {
  // npm runs scripts in the checkout, and keeps the folder where the command was typed in INIT_CWD.
  if (given !== undefined) return resolve(process.env.INIT_CWD ?? '.', given);
  console.log('Making a short clip. To use your own: npm start -- my.mp4\n');
  const path = join(FOLDER, 'clip.mp4');
  return markedVideo({ path, seconds: 8, width: 640, height: 360, soundFilter: 'volume=0.1' });
}

async function edit(project, source) {
  const main = project.branch('main');
  console.log('Each edit appends a record. Nothing is rendered yet.');
  show(await main.import(source));
  const { kind, duration } = await project.facts('main');
  if (kind !== 'video') {
    const hint = 'Give it a video, or no file; the README shows how to edit sound and stills';
    throw new CutlogError('UNSUPPORTED', `The demo edits video, received ${kind}`, { hint });
  }
  const eighth = Math.min(duration, LONGEST_SECONDS) / 8;
  const trimmed = show(await main.trim({ start: eighth, end: 7 * eighth }));
  show(await main.grade({ saturation: 0 }, { why: { reason: 'try black and white' } }));

  console.log('\nA fork from before the grade, cut and cropped for a phone:');
  show(await project.fork('vertical', { from: trimmed.id }));
  const vertical = project.branch('vertical');
  show(await vertical.cut({ ranges: [{ start: 2 * eighth, end: 3 * eighth }] }));
  show(await vertical.crop({ aspect: '9:16' }));

  console.log('\nA revert takes the grade back. It moves a pointer, and the grade stays in the log:');
  show(await main.revertTo(trimmed.id));
  console.log(`\nFrom main to vertical:\n  ${(await project.diff('main', 'vertical')).summary}`);
}

async function exportBranches(project) {
  console.log('\nThe renders:');
  for (const branch of ['main', 'vertical']) {
    const path = join(FOLDER, `${branch}.mp4`);
    await project.export(branch, path, { overwrite: true });
    console.log(`  ${path}`);
  }
  console.log('\nTo see the history, in the checkout:\n  node dist/bin.js log --project demo-output/demo.cutlog');
}

rmSync(PROJECT, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
const project = await openProject(PROJECT);
try {
  await edit(project, await sourceClip(process.argv.slice(2)));
  await exportBranches(project);
} catch (error) {
  if (!(error instanceof CutlogError)) throw error;
  console.error(`${error.code}: ${error.message}\n${error.hint}`);
  process.exitCode = 1;
} finally {
  await project.close();
}
