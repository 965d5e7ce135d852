import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { ffmpeg, probe } from '../fixtures/index.mjs';
import { CASES } from './cases/index.mjs';
import { pieceOf } from './media/piece.mjs';
import { judged, lineOf, summaryOf } from './report.mjs';
import { timed } from './timing.mjs';

const QUICK = { seconds: 6, height: 180 };

const evenFrom = (least) => (text) => {
  if (Number(text) % 2 === 0 && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`It must be an even number of at least ${least}.`);
};
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? '.', path);

const program = new Command('npm run bench --')
  .description(
    'Times Cutlog beside one ffmpeg command, and reads every output back. A wrong output fails the run; a missed target does not.',
  )
  .argument('[video]', 'footage to use in place of the generated scene', fromCaller)
  .option('--case <names>', 'run only these, separated by commas', (text) => text.split(','))
  .option('--long', 'longer pieces and larger logs, with every command run at its full length')
  .addOption(new Option('--quick', 'tiny pieces, to see that the cases run').conflicts('long'))
  .option('--seconds <length>', "this length in place of each case's own", evenFrom(4))
  .option('--height <pixels>', 'scale larger pieces down to this', evenFrom(72))
  .option('--json <file>', 'also write the results to this file', fromCaller)
  .addHelpText('after', `\nCases:\n${CASES.map(({ name, about }) => `  ${name.padEnd(17)}${about}`).join('\n')}`)
  .parse();

const { case: names, json, ...given } = program.opts();
const unknown = names?.find((name) => !CASES.some((known) => known.name === name));
if (unknown !== undefined) program.error(`There is no case "${unknown}"; --help lists them`);

const [video] = program.processedArgs;
if (video && !(await probe(video).catch(() => ({}))).video) program.error(`${video} cannot be read as a video`);

const settings = { ...(given.quick && QUICK), ...given, video };
const sizes = {
  pick: (usual, long, quick = usual) => (settings.long ? long : settings.quick ? quick : usual),
  pieceOf: ({ seconds, height = 720, ...shape }) =>
    pieceOf({
      ...shape,
      video,
      seconds: settings.seconds ?? seconds,
      height: Math.min(height, settings.height ?? height),
    }),
};
const machine = {
  processor: `${cpus().length} x ${cpus()[0]?.model}`,
  node: process.version,
  ffmpeg: /version (\S+)/.exec((await ffmpeg(['-version'])).stdout)[1],
};
console.log(`${machine.processor}, Node ${machine.node}, ffmpeg ${machine.ffmpeg}`);
if (settings.seconds || settings.height) console.log("The targets are for each case's own length and size, not these.");

const [results, failures, elapsed] = [[], [], {}];

async function runCase({ name, run }) {
  try {
    for await (const figure of await run(sizes)) {
      results.push({ case: name, ...judged(figure) });
      console.log(`  ${lineOf(results.at(-1))}`);
    }
  } catch (error) {
    failures.push({ case: name, message: error.message });
    console.log(`  FAILED: ${error.stack}`);
    process.exitCode = 1;
  }
}

for (const one of CASES.filter(({ name, large }) => (names ? names.includes(name) : !(settings.quick && large)))) {
  console.log(`\n${one.name}`);
  elapsed[one.name] = await timed(() => runCase(one));
  console.log(`  (${elapsed[one.name].toFixed(1)} s)`);
  // After each case, so that a run that is stopped keeps what it has measured.
  if (json) writeFileSync(json, JSON.stringify({ machine, settings, results, failures, elapsed }, null, 2));
}
console.log(`\n${summaryOf({ results, failures, elapsed })}`);
