import { type EditCatalogue, invalid, isObject } from '#core';
import type { Call } from '../calls/define.js';
import { editCall } from '../calls/edit.js';
import { CALLS } from '../calls/index.js';
import { splitOptions } from '../project/options.js';
import type { Branch, Project } from '../types/project.js';
import type { Invocation } from './dispatcher.js';

/** A call takes its positional params, then any objects that hold the rest and the options. */
function readArguments({ name, positional: declared = [], writes = false }: Call, args: unknown[]): Invocation {
  // As for an edit, a source may stand alone or among the other params.
  const positional = declared[0] === 'source' && isObject(args[0]) ? [] : declared;
  const rest = args.slice(positional.length).filter((value) => value !== undefined);
  for (const value of rest) if (!isObject(value)) throw invalid(`The options of ${name}`, 'an object', value);
  const [params, options] = splitOptions(Object.assign({}, ...rest), writes);
  const leading = positional.flatMap((field, index) => (args[index] === undefined ? [] : [[field, args[index]]]));
  return { params: { ...params, ...Object.fromEntries(leading) }, options };
}

/** An edit takes its params, then the options. Its main param may stand alone, as in `import('talk.mp4')`. */
function readEditArguments(call: Call, args: unknown[]): Invocation {
  const [params, options] = args;
  const standsAlone = call.positional?.length === 1 && params !== undefined && !isObject(params);
  return standsAlone ? readArguments(call, args) : { params, options };
}

/** A call on the project that is made through a branch. */
const readArgumentsFor =
  (branch: string): typeof readArguments =>
  (call, args) => {
    const { params, options } = readArguments(call, args);
    const [given, name] = [params as Record<string, unknown>, call.branchParam as string];
    return { params: { ...given, [name]: given[name] ?? branch }, options };
  };

/** What the methods need of a session. */
interface Invoker {
  invoke(call: Call, invocation: Invocation): Promise<unknown>;
  close(): Promise<void>;
}

function methods(session: Invoker, calls: readonly Call[], read: typeof readArguments, branch?: string) {
  return Object.fromEntries(
    calls.map((call) => [
      call.name,
      async (...args: unknown[]) => session.invoke(call, { ...read(call, args), branch }),
    ]),
  );
}

/** The `Project` that users hold. Every method comes from a declaration, and holds no rule of its own. */
export function projectHandle(session: Invoker, catalogue: () => EditCatalogue): Project {
  const scoped = (scope: Call['scope']) => Object.values<Call>(CALLS).filter((call) => call.scope === scope);
  const branchCalls = scoped('branch');
  const sharedCalls = scoped('project').filter(({ branchParam }) => branchParam);
  const branch = (name: string) =>
    ({
      name,
      ...methods(session, catalogue().all.map(editCall), readEditArguments, name),
      ...methods(session, branchCalls, readArguments, name),
      ...methods(session, sharedCalls, readArgumentsFor(name)),
    }) as Branch;
  return { ...methods(session, scoped('project'), readArguments), branch, close: () => session.close() } as Project;
}
