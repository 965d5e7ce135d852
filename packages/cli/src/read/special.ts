import { allCalls, CALLS, loadEdits, quote, type Session, z } from '#sdk';
import { parseCommand, type TypedCommand } from '../parse/program.js';
import { kebab } from '../parse/syntax.js';
import type { Plugins } from '../plugins.js';
import { UsageError } from '../status.js';
import { commandCheck, shellCommand } from './check-command.js';
import { readValue } from './params.js';

type Params = Record<string, unknown>;

/** A command whose line says more than its call's params can. */
interface Special {
  /** The part that is read like any other command. */
  plain: TypedCommand;
  /** The params that the rest stands for. */
  complete?(session: Session, params: Params, signal: AbortSignal): Params | Promise<Params>;
}

const withFlag = (typed: TypedCommand, words: string[], param: string, value: string): TypedCommand => ({
  ...typed,
  words,
  flags: new Map(typed.flags).set(param, value),
});

/** `amend REF --saturation 1.1`: the flags are those of the edit's own command, so its record says how to read them. */
function amend(typed: TypedCommand, { edits }: Plugins): Special {
  const first = typed.words.findIndex((word) => word.startsWith('--'));
  if (first < 0) return { plain: typed };
  const misuse = (fault: string) => new UsageError(`amend ${fault}`, 'Try: cutlog amend main --saturation 1.1');
  if (first > 1 || typed.flags.has('params')) throw misuse('takes the params as JSON or as flags, not both');

  async function complete(session: Session, { ref }: Params) {
    const record = ref === 'source' ? undefined : await session.invoke(CALLS.show, { params: { ref } });
    // The call itself says why it takes no other record.
    if (record && record.kind !== 'edit') return {};
    const catalogue = await loadEdits(edits);
    const { type } = catalogue.named(record?.type ?? 'import');
    const calls = allCalls(catalogue).filter(({ name }) => name === type);
    const own = parseCommand([kebab(type), ...typed.words.slice(first)], calls) as TypedCommand;
    if (own.words.length > 0) throw misuse(`has no use for the argument ${quote(own.words[0])}`);
    const params: Params = {};
    for (const field of own.syntax.fields) {
      const given = own.flags.get(field.param);
      if (given !== undefined) params[field.param] = await readValue(field, given);
    }
    return { params };
  }
  return { plain: withFlag(typed, typed.words.slice(0, first), 'params', '{}'), complete };
}

/** `bisect [REF] -- COMMAND ARGS`, or with a check that is not built in, which is a line for the shell. */
function bisect(typed: TypedCommand): Special {
  const { words, literal, flags, syntax } = typed;
  const argv = words.slice(words.length - literal);
  if (literal > 0 && flags.has('check')) {
    throw new UsageError('bisect takes --check or a command after --, not both', 'Try: cutlog bisect -- ./check.sh');
  }
  const schema = syntax.fields.find(({ param }) => param === 'check')?.schema ?? z.never();
  return {
    plain: literal > 0 ? withFlag(typed, words.slice(0, -literal), 'check', 'command') : typed,
    complete: (_, { check }, signal) =>
      z.safeParse(schema, check).success
        ? {}
        : { check: commandCheck(literal > 0 ? argv : shellCommand(String(check)), signal) },
  };
}

export function readSpecial(typed: TypedCommand, plugins: Plugins): Special {
  if (typed.syntax.name === 'amend') return amend(typed, plugins);
  return typed.syntax.name === 'bisect' ? bisect(typed) : { plain: typed };
}
