import { statSync } from 'node:fs';
import { openProject } from 'cutlog';
import { tempPath } from '../fixtures/index.mjs';
import { baseline } from './baseline.mjs';
import { batchOf, cutParams, extraCut, tenCuts, withCut } from './edit.mjs';
import { once } from './once.mjs';
import { readBack } from './read-back.mjs';
import { timed } from './timing.mjs';

export async function inProject(folder, work, options) {
  const project = await openProject(folder, options);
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
export async function fromNothing(piece, edit, { isTimedTwice = false } = {}) {
  const [source, folder] = [await piece.source(), tempPath('bench.cutlog')];
  const theirs = await baseline(piece, edit);
  const ours = await timedExport(folder, piece, edit, async (project) => {
    return (await project.branch('main').apply(batchOf(source, edit))).head;
  });
  const again = isTimedTwice ? await baseline(piece, edit) : theirs;
  const ffmpegSeconds = (theirs.seconds + again.seconds) / 2;
  const sizeRatio = statSync(ours.path).size / statSync(theirs.path).size;
  const measured = { cutlogSeconds: ours.seconds, ffmpegSeconds, sizeRatio };
  return { piece, folder, edit, measured, paths: { cutlog: ours.path, ffmpeg: theirs.path } };
}

/**
 * Ten cuts and a grade, done once for each piece. The cases that follow on from it fork, and leave `main` alone.
 * A machine's speed drifts over minutes, so on a long piece the command is timed before and after.
 */
export const firstCase = once((piece) =>
  fromNothing(piece, tenCuts(piece, { graded: true }), { isTimedTwice: piece.seconds >= 120 }),
);

/** The mean and the slowest time of a change to what `fromNothing` left. `at(place)` gives it and the edit that results. */
export async function afterFirst({ piece, folder, measured }, name, places, at) {
  const times = [];
  for (const place of places) {
    const { edit, change } = at(place);
    const { seconds } = await timedExport(folder, piece, edit, async (project) => {
      await project.fork(`${name}-${place}`);
      return (await change(project.branch(`${name}-${place}`))).id;
    });
    times.push(seconds);
  }
  const cutlogSeconds = times.reduce((sum, seconds) => sum + seconds) / times.length;
  return { cutlogSeconds, slowestSeconds: Math.max(...times), ffmpegSeconds: measured.ffmpegSeconds };
}

export const oneMoreCutIn = (first, places) =>
  afterFirst(first, 'cut', places, (place) => {
    const cut = extraCut(first.piece, place);
    return { edit: withCut(first.edit, cut), change: (branch) => branch.cut(cutParams([cut])) };
  });
