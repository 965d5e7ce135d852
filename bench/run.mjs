import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { ffmpeg } from '../fixtures/index.mjs';
import { CASES } from './cases/index.mjs';
import { pieces } from './piece.mjs';
import { judged, lineOf } from './report.mjs';

const FULL = { seconds: [120, 600], edits: 100_000, photos: 200, height: Infinity };
const QUICK = { seconds: [10], edits: 10_000, photos: 20, height: 360 };

const atLeast = (least) => (text) => {
  if (Number.isInteger(Number(text)) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number of at least ${least}.`);
};

const program = new Command('npm run bench --')
  .description(
    'Times Cutlog beside one ffmpeg command, and reads every output back. Only a wrong output fails the run.',
  )
  .argument('[video]', 'footage to loop; by default a test pattern')
  .option('--case <names>', 'run only these, separated by commas', (text) => text.split(','))
  .option('--quick', 'a short, small piece, without the cases that need a large one')
  .option('--seconds <length>', 'one length, in place of 120 and 600', (text) => [atLeast(4)(text)])
  .option('--height <pixels>', 'scale the footage down to this', atLeast(72))
  .option('--edits <count>', 'the size of the larger log', atLeast(1000))
  .option('--json', 'print the results as JSON')
  .addHelpText('after', `\nCases:\n${CASES.map(({ name, about }) => `  ${name.padEnd(14)}${about}`).join('\n')}`)
  .parse();

const { case: names, quick, json, ...given } = program.opts();
const unknown = names?.find((name) => !CASES.some((known) => known.name === name));
if (unknown !== undefined) program.error(`There is no case "${unknown}"; --help lists them`);

const [video] = program.args.map((path) => resolve(process.env.INIT_CWD ?? '.', path));
const settings = { ...(quick ? QUICK : FULL), ...given, video };
const pieceOf = await pieces(settings).catch(() => program.error(`${video} cannot be read as a video`));
const machine = {
  processor: `${cpus().length} x ${cpus()[0]?.model}`,
  node: process.version,
  ffmpeg: /version (\S+)/.exec((await ffmpeg(['-version'])).stdout)[1],
};
if (!json) console.log(`${machine.processor}, Node ${machine.node}, ffmpeg ${machine.ffmpeg}\n`);

const chosen = CASES.filter(({ name, large }) => (names ? names.includes(name) : !(quick && large)));
const results = [];
for (const [index, seconds] of settings.seconds.entries()) {
  for (const { name, run, atEveryLength } of chosen) {
    if (index > 0 && !atEveryLength) continue;
    for (const figure of await run({ piece: pieceOf(seconds), pieceOf, settings })) {
      results.push({ case: name, ...judged(figure) });
      if (!json) console.log(lineOf(results.at(-1)));
    }
  }
}
if (json) console.log(JSON.stringify({ machine, settings, results }, null, 2));
