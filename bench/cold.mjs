import { statSync } from 'node:fs';
import { openProject } from 'cutlog';
import { tempPath } from '../fixtures/index.mjs';
import { baseline } from './baseline.mjs';
import { batchOf, PLACES, tenCuts } from './edit.mjs';
import { readBack } from './read-back.mjs';
import { timed } from './timing.mjs';

export async function inProject(folder, work) {
  const project = await openProject(folder);
  return work(project).finally(() => project.close());
}

/** Times opening a project, `change(project)`, exporting the ref that it gives, and closing. Then reads the file back. */
export async function timedExport(folder, piece, edit, change) {
  const path = tempPath('cutlog.mp4');
  const seconds = await timed(() => inProject(folder, async (project) => project.export(await change(project), path)));
  await readBack(path, piece, edit);
  return { seconds, path };
}

/** Both tools from nothing: Cutlog's time includes making the project and importing. The result is on `main`. */
export async function fromNothing(piece, edit) {
  const [source, folder] = [await piece.source(), tempPath('bench.cutlog')];
  const theirs = await baseline(piece, edit);
  const ours = await timedExport(folder, piece, edit, async (project) => {
    return (await project.branch('main').apply(batchOf(source, edit))).head;
  });
  // A machine's speed drifts, so where the two take about as long the command is timed on both sides.
  const again = edit.graded ? await baseline(piece, edit) : theirs;
  const ffmpegSeconds = (theirs.seconds + again.seconds) / 2;
  const sizeRatio = statSync(ours.path).size / statSync(theirs.path).size;
  return { folder, edit, measured: { cutlogSeconds: ours.seconds, ffmpegSeconds, sizeRatio } };
}

const firstCases = new Map();

/** Ten cuts and a grade, done once for each piece. The cases that follow on from it fork, and leave `main` alone. */
export function firstCase(piece) {
  if (!firstCases.has(piece)) firstCases.set(piece, fromNothing(piece, tenCuts(piece, { graded: true })));
  return firstCases.get(piece);
}

/** The mean and the slowest time of a change to the first case. `at(place, edit)` gives it and the edit that results. */
export async function afterFirstCase(piece, name, at) {
  const { folder, edit: first, measured } = await firstCase(piece);
  const times = [];
  for (let place = 0; place < PLACES; place++) {
    const { edit, change } = at(place, first);
    const { seconds } = await timedExport(folder, piece, edit, async (project) => {
      await project.fork(`${name}-${place}`);
      return (await change(project.branch(`${name}-${place}`))).id;
    });
    times.push(seconds);
  }
  const cutlogSeconds = times.reduce((sum, seconds) => sum + seconds) / PLACES;
  return { cutlogSeconds, slowestSeconds: Math.max(...times), ffmpegSeconds: measured.ffmpegSeconds };
}
