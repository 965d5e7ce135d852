// Each follows on from the case `cold`, and is compared with its command.
import { afterFirst, firstCase, inProject, oneMoreCutIn, timedExport } from '../cold.mjs';
import { FEW_PLACES, PLACES } from '../edit.mjs';
import { speed } from '../report.mjs';

const afterCold = (name, about, figuresOf) => ({
  name,
  about: `after the case "cold", ${about}`,
  run: async ({ pieceOf }) => figuresOf(await firstCase(pieceOf({ seconds: 120 }))),
});

export const oneMoreCut = afterCold('one-more-cut', 'one more cut, on each of five forks', async function* (first) {
  const each = await oneMoreCutIn(first, PLACES);
  yield speed('one more cut', first.piece, each, 25);
  const cutlogSeconds = first.measured.cutlogSeconds + PLACES.length * each.cutlogSeconds;
  const all = { cutlogSeconds, ffmpegSeconds: PLACES.length * each.ffmpegSeconds };
  yield speed('a first render and five forks, against five times the command', first.piece, all, 3.5);
});

export const title = afterCold('title', 'a 3 s title, which the command does not draw', async function* (first) {
  const measured = await afterFirst(first, 'title', FEW_PLACES, (place) => {
    const start = (place + 1) * first.piece.seconds * 0.128;
    return { edit: first.edit, change: (branch) => branch.text({ text: 'Undo for agents', start, end: start + 3 }) };
  });
  yield speed('a 3 s title', first.piece, measured, 15);
});

export const revert = afterCold('revert', 'a revert to it or a fork of it, exported', async function* (first) {
  const { piece, folder, edit, measured } = first;
  await inProject(folder, async (project) => {
    await project.fork('regretted');
    await project.branch('regretted').trim({ start: 1 });
  });
  const figure = async (what, move) => {
    const { seconds } = await timedExport(folder, piece, edit, async (project) => (await move(project)).id);
    return speed(what, piece, { cutlogSeconds: seconds, ffmpegSeconds: measured.ffmpegSeconds }, 100);
  };
  yield figure('a revert, exported', (project) => project.branch('regretted').revertTo('main'));
  yield figure('a fork, exported', (project) => project.fork('unchanged'));
});
