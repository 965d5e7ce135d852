import { setTimeout as sleep } from 'node:timers/promises';
import { frameNumbers, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { batchOf, cutParams, extraCut, FEW_PLACES, tenCuts, withCut } from '../edit.mjs';
import { processesBelow, untilIdle } from '../processes.mjs';
import { readBack } from '../read-back.mjs';
import { median, timed } from '../timing.mjs';

const CALLS = 7;
/** Long enough for the encoders of a new head to be running. */
const THINKING_MS = 800;

/** After each new cut, the caller idles until the background work ends, and then exports twice. */
async function exportAfterIdle(piece, folder, first) {
  const exportOf = async (project, edit) => {
    const path = tempPath('cutlog.mp4');
    const seconds = await timed(() => project.export('main', path));
    await readBack(path, piece, edit);
    return seconds;
  };
  let edit = first;
  const cutAt = (project, place) => {
    edit = withCut(edit, extraCut(piece, place));
    return project.branch('main').cut(cutParams(edit.cuts.slice(-1)));
  };
  const unpreparedSeconds = await inProject(folder, (project) => cutAt(project, 1).then(() => exportOf(project, edit)));
  const [afterIdle, cached] = [[], []];
  const rounds = async (project) => {
    for (const place of FEW_PLACES) {
      await cutAt(project, place);
      await untilIdle();
      afterIdle.push(await exportOf(project, edit));
      cached.push(await exportOf(project, edit));
    }
  };
  await inProject(folder, rounds, { prerender: true });
  const measured = { afterIdleSeconds: median(afterIdle), cachedSeconds: median(cached), unpreparedSeconds };
  const what = `prerender: an export after idle time, to a cached one, ${piece.name}`;
  return { what, value: measured.afterIdleSeconds / measured.cachedSeconds, unit: 'x', atMost: 1.5, measured };
}

/** The call is for a frame, soon after a grade that leaves every chunk to be made again. */
async function callMeanwhile(piece, folder, edit) {
  const frame = edit.cuts[0][0] - 1;
  let grades = 0;
  const call = (prerender) => async (project) => {
    await project.branch('main').grade({ gamma: 1 + ++grades / 1000 });
    await sleep(THINKING_MS);
    if (prerender && (await processesBelow()).length === 0) throw new Error('Nothing is being prerendered');
    let picture;
    const seconds = await timed(async () => {
      picture = await project.frame('main', `${frame}f`);
    });
    await project.branch('main').undo();
    const [shown] = await frameNumbers(picture.path);
    if (shown !== piece.numberAt(frame))
      throw new Error(`${picture.path} shows ${shown}, not ${piece.numberAt(frame)}`);
    return seconds;
  };
  const [alone, meanwhile] = [[], []];
  for (let round = 0; round < CALLS; round++) {
    alone.push(await inProject(folder, call(false)));
    meanwhile.push(await inProject(folder, call(true), { prerender: true }));
  }
  const measured = { meanwhileSeconds: median(meanwhile), aloneSeconds: median(alone) };
  const what = `prerender: a call made meanwhile, to one made alone, ${piece.name}`;
  return { what, value: measured.meanwhileSeconds / measured.aloneSeconds, unit: 'x', atMost: 1.1, measured };
}

export const prerender = {
  name: 'prerender',
  about: 'an export after idle time beside a cached one, and a frame asked for while a new head renders',
  async *run({ pieceOf, pick }) {
    const piece = pieceOf({ seconds: pick(24, 120) });
    const [folder, edit] = [tempPath('bench.cutlog'), tenCuts(piece, { graded: true })];
    const batch = batchOf(await piece.source(), edit);
    await inProject(folder, async (project) => project.render((await project.branch('main').apply(batch)).head));
    yield exportAfterIdle(piece, folder, edit);
    yield callMeanwhile(piece, folder, edit);
  },
};
