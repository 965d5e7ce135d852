import { Console } from 'node:console';
import { allCalls, doctor, explain, loadEdits } from '#sdk';
import { execute } from './commands/execute.js';
import { historyCall } from './commands/history.js';
import { peekCommon } from './flags.js';
import { parseCommand } from './parse/program.js';
import { loadPlugins } from './plugins.js';
import { doctorLines } from './print/doctor.js';
import { errorLines } from './print/error.js';
import { type Report, STATUS, statusOf, UsageError } from './status.js';
import { jsonText, printable, writeLines } from './terminal.js';

async function run(args: string[]): Promise<Report | undefined> {
  const peeked = peekCommon(args);
  // The server loads them itself, once standard output is safe from them.
  const plugins = await loadPlugins(peeked.command === 'mcp' ? [] : (peeked.plugin ?? []));
  const history = historyCall(peeked.command, peeked);
  const command = parseCommand(args, history ? [history] : allCalls(await loadEdits(plugins.edits)));
  if (command === 'answered') return undefined;
  if (command === 'mcp') return (await import('./commands/mcp.js')).runMcp(peeked);
  if (command === 'review') return (await import('./commands/review.js')).runReview(peeked, plugins);
  if (command === 'worker') return (await import('./commands/worker.js')).runWorker(peeked, plugins);
  if (command === 'drill') return (await import('./commands/drill/drill.js')).drill();
  if (command !== 'doctor') return execute(command, plugins);
  const result = await doctor();
  return { result, status: statusOf(result), lines: doctorLines(printable(result)) };
}

function fail(cause: unknown, asJson: boolean): void {
  const error = explain(cause, 'finish the command');
  process.exitCode = error instanceof UsageError ? STATUS.usage : STATUS.failed;
  if (asJson) writeLines(process.stdout, [jsonText({ error })]);
  else writeLines(process.stderr, errorLines(error));
}

export async function main(args: string[]): Promise<void> {
  // Read without the parser, so that a line which it refuses is answered in JSON too.
  const asJson = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).includes('--json');
  // Standard output holds the result alone, whatever a plugin logs.
  globalThis.console = new Console(process.stderr);
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') fail(error, false);
  });
  process.on('uncaughtException', (error) => {
    fail(error, asJson);
    process.exit();
  });

  try {
    const report = await run(args);
    if (!report) return;
    process.exitCode = report.status;
    writeLines(process.stdout, asJson ? [jsonText(report.result)] : report.lines);
    if (!asJson) writeLines(process.stderr, report.remarks ?? []);
  } catch (error) {
    fail(error, asJson);
  }
}
