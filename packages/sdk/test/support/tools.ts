import { join } from 'node:path';
import { defineEdit, openProject, z } from 'cutlog';
import { createTools } from 'cutlog/tools';
import { onTestFinished } from 'vitest';
import { markedStill, tempFolder } from '../../../../fixtures/index.mjs';

/** The tools over a new project, whose root holds `photo.png`. */
export async function toolsFor(options = {}) {
  const root = tempFolder();
  await markedStill({ path: join(root, 'photo.png'), width: 32, height: 24 });
  const project = await openProject(join(root, 'talk.cutlog'), { actor: 'agent', ...options });
  const stop = new AbortController();
  onTestFinished(() => {
    stop.abort();
    return project.close();
  });
  const tools = createTools(project, { root, signal: stop.signal });
  const call = (name, args?, context?) => tools.find((tool) => tool.name === name).execute(args, context);
  const apply = async (...edits) => call('apply', { edits, expectLast: (await call('log')).last });
  return { root, project, tools, call, apply };
}

export const plugin = (type, resolve: () => unknown = () => []) =>
  defineEdit({
    type,
    description: 'Does something of its own.',
    params: z.object({ level: z.number().optional() }),
    resolve,
  });
