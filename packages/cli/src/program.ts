import { createRequire } from 'node:module';
import { type Command, CommanderError, Option } from 'commander';
import { type Call, definitionOf, roleOf, unwrap } from '#sdk';
import { type Common, collect, withCommonFlags } from './common.js';
import { UsageError } from './status.js';
import { choicesOf, defaultOf, exampleOf, type Field, kebab, type Syntax, syntaxOf, usageOf } from './syntax.js';
import { printable } from './terminal.js';

/** A command as it was typed. */
export interface Typed {
  syntax: Syntax;
  words: string[];
  /** By param. */
  flags: Map<string, string | string[] | boolean>;
  common: Common;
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

/** No argument can hold a NUL, so one in front hides a negative time such as `-5..` from the search for flags. */
const shield = (arg: string) => (/^-\.?\d/.test(arg) ? `\0${arg}` : arg);

function unshield<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(unshield) as Value;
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

function addCall(program: Command, syntax: Syntax, onTyped: (typed: Typed) => void): void {
  const { call, name, fields } = syntax;
  const description = printable(call.description);
  const command = program
    .command(name)
    .helpGroup(`${call.group}:`)
    .description(description)
    .summary(description.split(/(?<=\.) /)[0] ?? '')
    .usage(`${usageOf(syntax)} [options]`.trim())
    .allowExcessArguments()
    .addHelpText('after', () => `\nExample:\n  ${printable(exampleOf(syntax))}`);

  const stored = new Map<string, string>();
  for (const field of fields) {
    const option = new Option(field.flag + placeholderOf(field), helpOf(field, syntax));
    // A param may itself begin with "no".
    option.negate = false;
    command.addOption(field.form === 'list' ? option.argParser(collect) : option);
    if (!option.required) command.addOption(new Option(`--no-${kebab(field.param)}`).hideHelp());
    stored.set(field.param, option.attributeName());
  }

  command.action(() => {
    const common = new Map(Object.entries(program.opts()).map(unshield));
    const flags: Typed['flags'] = new Map();
    for (const [param, attribute] of stored) {
      // A param takes over a common flag of the same name, as `--actor` is a filter for `log`.
      const value = unshield(command.getOptionValue(attribute)) ?? common.get(attribute);
      common.delete(attribute);
      if (value !== undefined) flags.set(param, value);
    }
    onTyped({ syntax, words: unshield(command.args), flags, common: Object.fromEntries(common) });
  });
}

function usageError({ code, message }: CommanderError, command: string | undefined): UsageError {
  const said = code === 'commander.help' ? 'Name a command' : message.replace(/^error: /, '').replaceAll('\n', ' ');
  const hint = command ? `\`cutlog ${command} --help\` lists its flags` : '`cutlog --help` lists the commands';
  const plugin = code === 'commander.unknownCommand' ? '; an edit of your own needs `--plugin FILE`' : '';
  return new UsageError(unshield(said.charAt(0).toUpperCase() + said.slice(1)), hint + plugin);
}

/** Reads a command line. It is `answered` if it asked only for help or the version. */
export function parseCommand(args: string[], calls: readonly Call[]): Typed | 'doctor' | 'answered' {
  let parsed: Typed | 'doctor' | 'answered' = 'answered';
  let name: string | undefined;
  const program = withCommonFlags()
    .description(ABOUT)
    .usage('<command> [options]')
    .version(createRequire(import.meta.url)('../../../package.json').version, '-V, --version', 'Print the version')
    .helpOption('-h, --help', 'Print help, with an example')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .addHelpText('after', FOOTER)
    .hook('preSubcommand', (_, command) => {
      name = command.name();
    });
  for (const call of calls) {
    addCall(program, syntaxOf(call), (typed) => {
      parsed = typed;
    });
  }
  program
    .commandsGroup('Upkeep:')
    .helpCommand('help [command]', 'Print help for a command.')
    .command('doctor')
    .description('Check Node, ffmpeg and sharp, and say what to install.')
    .addHelpText('after', '\nExample:\n  cutlog doctor')
    .action(() => {
      parsed = 'doctor';
    });

  try {
    program.parse(args.map(shield), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, name);
  }
  return parsed;
}
