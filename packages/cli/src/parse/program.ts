import { type Command, CommanderError, Option } from 'commander';
import { type Call, definitionOf, nearestName, roleOf, unwrap } from '#sdk';
import { type CommonFlags, collect, VERSION, withCommonFlags, workerOptions } from '../flags.js';
import { UsageError } from '../status.js';
import { printable } from '../terminal.js';
import { choicesOf, defaultOf, exampleOf, type Field, kebab, type Syntax, syntaxOf, usageOf } from './syntax.js';

/** A command as it was typed. */
export interface TypedCommand {
  syntax: Syntax;
  words: string[];
  /** How many of the words came after `--`. */
  literal: number;
  /** By param. */
  flags: Map<string, string | string[] | boolean>;
  common: CommonFlags;
}

const ABOUT = 'Undo for agents that edit media: every edit is a record in a log, and the render is its projection.';
const FOOTER = `
Example:
  cutlog import talk.mp4
  cutlog trim --start 0:05 --end 0:25
  cutlog export short.mp4

A time is 90.5, 1:30.5, 1m30s, 120f or timecode; a negative one counts from the end.
A ref is a record's id or its first four characters, a branch or a label, with ~N for the Nth parent.
Exit status: 0 done, 1 refused or failed, 2 wrong usage, 3 waiting for approval.`;

/** Ways to type a command that do not follow from its call. */
const ALSO: Record<string, string> = {
  amend: `
  cutlog amend main --saturation 1.1

After the ref come the edit's params: as JSON, or as the flags of its own command.`,
  bisect: `
  cutlog bisect main -- ./looks-right.sh {}
  cutlog bisect --check 'test $(wc -c < {}) -lt 1000000'

A command is given the path of a render, in place of {} or else last. Exit status 0 means good.`,
};

/** No argument can hold a NUL, so one in front hides a negative time such as `-5..` from the search for flags. */
const escapeWord = (arg: string) => (/^-\.?\d/.test(arg) ? `\0${arg}` : arg);

function unescapeWord<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(unescapeWord) as Value;
  return typeof value === 'string' ? (value.replaceAll('\0', '') as Value) : value;
}

function placeholderOf({ form, schema }: Field): string {
  const definition = definitionOf(unwrap(schema));
  if (form === 'switch') return '';
  if (form === 'data') return ' <json|file>';
  if (form === 'list') return ' <item|json>';
  if (definition.type === 'union' && definition.options.some((option) => definitionOf(option).type === 'boolean')) {
    return ' [value]';
  }
  return ` <${roleOf(schema) ?? (definition.type === 'number' ? 'number' : 'value')}>`;
}

function helpOf(field: Field, { follower }: Syntax): string {
  const [choices, fallback] = [choicesOf(field.schema), defaultOf(field.schema)];
  const notes = [
    field.description,
    choices.length > 0 && `(${choices.join(', ')})`,
    field === follower && (field.required || fallback !== undefined) && '(default: the branch)',
    field !== follower && fallback !== undefined && `(default: ${JSON.stringify(fallback)})`,
    field.form === 'switch' && `(or --no-${kebab(field.param)})`,
  ];
  return printable(notes.filter(Boolean).join(' '));
}

function addCall(program: Command, syntax: Syntax): Command {
  const { call, name } = syntax;
  const description = printable(call.description);
  return program
    .command(name)
    .helpGroup(`${call.group}:`)
    .description(description)
    .summary(description.split(/(?<=\.) /)[0] ?? '')
    .usage(`${usageOf(syntax)} [options]`.trim())
    .allowExcessArguments()
    .allowUnknownOption(name === 'amend')
    .addHelpText('after', () => `\nExample:\n  ${printable(exampleOf(syntax))}${ALSO[name] ?? ''}`);
}

function addFlags(command: Command, syntax: Syntax, onTyped: (typed: Omit<TypedCommand, 'literal'>) => void): void {
  const [stored, singles] = [new Map<string, string>(), new Map<string, string>()];
  for (const field of syntax.fields) {
    const option = new Option(field.flag + placeholderOf(field), helpOf(field, syntax));
    // A param may itself begin with "no".
    option.negate = false;
    command.addOption(field.form === 'list' ? option.argParser(collect) : option);
    if (!option.required) command.addOption(new Option(`--no-${kebab(field.param)}`).hideHelp());
    stored.set(field.param, option.attributeName());
    if (!field.single) continue;
    const single = new Option(field.single, `One of ${field.flag}; may be repeated`).argParser(collect);
    command.addOption(single.conflicts(option.attributeName()));
    singles.set(field.param, single.attributeName());
  }

  command.action(() => {
    const common = new Map(Object.entries(command.parent?.opts() ?? {}).map(unescapeWord));
    const flags: TypedCommand['flags'] = new Map();
    for (const [param, attribute] of [...stored, ...singles]) {
      // A param takes over a common flag of the same name, as `--actor` is a filter for `log`.
      const value = unescapeWord(command.getOptionValue(attribute)) ?? common.get(attribute);
      common.delete(attribute);
      if (value !== undefined) flags.set(param, value);
    }
    onTyped({ syntax, words: unescapeWord(command.args), flags, common: Object.fromEntries(common) });
  });
}

/** In place of commander's own suggestions, which offer `--json` for `--reason`. */
function suggestion({ code, message }: CommanderError, command: Command): string {
  const help = command.createHelp();
  const flags = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  const [, dashes = '', given = ''] = /'(--)?([^'=]*)/.exec(message) ?? [];
  let names: string[] = [];
  if (code === 'commander.unknownCommand') names = command.commands.map((known) => known.name());
  if (code === 'commander.unknownOption' && dashes) names = flags.flatMap(({ long }) => long?.slice(2) ?? []);
  const meant = nearestName(given, names);
  return meant === undefined ? '' : `; did you mean ${dashes}${meant}?`;
}

function usageError(error: CommanderError, command: Command): UsageError {
  const { code, message } = error;
  const said = code === 'commander.help' ? 'Name a command' : message.replace(/^error: /, '').replaceAll('\n', ' ');
  const hint = command.parent
    ? `\`cutlog ${command.name()} --help\` lists its flags`
    : '`cutlog --help` lists the commands';
  const plugin = code === 'commander.unknownCommand' ? '; an edit of your own needs `--plugin FILE`' : '';
  return new UsageError(
    unescapeWord(said.charAt(0).toUpperCase() + said.slice(1)) + suggestion(error, command),
    hint + plugin,
  );
}

type Parsed = TypedCommand | 'doctor' | 'mcp' | 'review' | 'drill' | 'worker' | 'answered';

/** Reads a command line. It is `answered` if it asked only for help or the version. */
export function parseCommand(args: string[], calls: readonly Call[]): Parsed {
  let parsed: Parsed = 'answered';
  let chosen: Command | undefined;
  const program = withCommonFlags()
    .description(ABOUT)
    .usage('<command> [options]')
    .version(VERSION, '-V, --version', 'Print the version')
    .helpOption('-h, --help', 'Print help, with an example')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .showSuggestionAfterError(false)
    .addHelpText('after', FOOTER)
    .hook('preSubcommand', (_, command) => {
      chosen = command;
    });
  for (const call of calls) {
    const syntax = syntaxOf(call);
    const command = addCall(program, syntax);
    // Building every command's flags would slow each start.
    if (!args.includes(syntax.name)) continue;
    addFlags(command, syntax, (typed) => {
      parsed = { ...typed, literal: args.includes('--') ? args.length - 1 - args.indexOf('--') : 0 };
    });
  }
  program
    .commandsGroup('Maintenance:')
    .helpCommand('help [command]', 'Print help for a command.')
    .command('doctor')
    .description('Check Node, ffmpeg and sharp, and say what to install.')
    .addHelpText('after', '\nExample:\n  cutlog doctor')
    .action(() => {
      parsed = 'doctor';
    });
  program
    .command('drill')
    .description('Test recovery on a scratch project: a bad edit, an overwritten master, a crash in mid-saga.')
    .addHelpText('after', '\nExample:\n  cutlog drill')
    .action(() => {
      parsed = 'drill';
    });
  program
    .command('mcp')
    .description('Serve the editing tools to an MCP client, over standard input and output.')
    .option(
      '--root <dir>',
      'The folder whose files an agent may read and write; by default the working folder, unless that is /, home or the like',
    )
    .option('--no-prerender', 'Do not render each new head while the agent is idle')
    .addHelpText('after', '\nExample:\n  cutlog mcp --root ~/Videos')
    .action(() => {
      parsed = 'mcp';
    });
  program
    .command('review')
    .description('Serve a page on this machine to watch, compare, revert and approve, and print its address.')
    .option('--port <number>', 'The port to listen on; by default a free one')
    .addHelpText('after', '\nExample:\n  cutlog review --port 4700')
    .action(() => {
      parsed = 'review';
    });
  const worker = program
    .command('worker')
    .description('Encode chunks of video for the projects that use a farm, until stopped.')
    .addHelpText('after', '\nExample:\n  cutlog worker --farm redis://queue:6379 --farm-store s3://cutlog')
    .action(() => {
      parsed = 'worker';
    });
  for (const option of workerOptions()) worker.addOption(option);

  try {
    program.parse(args.map(escapeWord), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, chosen ?? program);
  }
  return parsed;
}
