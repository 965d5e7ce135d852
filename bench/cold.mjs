import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { openProject } from 'cutlog';
import { tempPath } from '../fixtures/index.mjs';
import { baseline } from './baseline.mjs';
import { batchOf, tenCuts } from './edit.mjs';
import { readBack } from './read-back.mjs';
import { timed } from './timing.mjs';

export async function inProject(folder, work) {
  const project = await openProject(folder);
  return work(project).finally(() => project.close());
}

/** Bytes that have been read back for an edit need not be decoded again. */
const proven = new Set();

async function sha256Of(path) {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** Times opening a project, `change(project)`, exporting the ref that it gives, and closing. Then reads the file back. */
export async function timedExport(folder, piece, edit, change) {
  const path = tempPath('cutlog.mp4');
  const seconds = await timed(() => inProject(folder, async (project) => project.export(await change(project), path)));
  const identity = `${await sha256Of(path)} ${JSON.stringify(edit)}`;
  if (!proven.has(identity)) await readBack(path, piece, edit);
  proven.add(identity);
  return { seconds, path };
}

/** Both tools from nothing: Cutlog's time includes making the project and importing. The result is on `main`. */
export async function fromNothing(piece, edit) {
  const [source, folder] = [await piece.source(), tempPath('bench.cutlog')];
  const theirs = await baseline(piece, edit);
  const ours = await timedExport(folder, piece, edit, async (project) => {
    return (await project.branch('main').apply(batchOf(source, edit))).head;
  });
  const sizeRatio = statSync(ours.path).size / statSync(theirs.path).size;
  return { folder, edit, measured: { cutlogSeconds: ours.seconds, ffmpegSeconds: theirs.seconds, sizeRatio } };
}

const firstCases = new Map();

/** Ten cuts and a grade, done once for each piece. The cases that follow on from it fork, and leave `main` alone. */
export function firstCase(piece) {
  if (!firstCases.has(piece)) firstCases.set(piece, fromNothing(piece, tenCuts(piece, { graded: true })));
  return firstCases.get(piece);
}
