import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Socket } from 'node:net';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { serve } from '#mcp';
import { hostTools } from '#sdk';
import { type CommonFlags, DEFAULT_PROJECT, settingsOf, VERSION } from '../flags.js';
import { loadPlugins } from '../plugins.js';
import { STATUS } from '../status.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const PROTOCOL_FD = 3;
const CLEAN_UP_MS = 1500;

/**
 * A plugin, or a program that it starts, can write to descriptor 1, and Node cannot point that elsewhere. So plugins
 * run in a second process, whose standard output is standard error and whose protocol has a pipe of its own.
 */
async function relay(): Promise<number> {
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    stdio: [0, 2, 2, 'pipe'],
    env: { ...process.env, CUTLOG_MCP_RELAYED: '1' },
  });
  (child.stdio[PROTOCOL_FD] as Readable).pipe(process.stdout);
  for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
  process.stdout.on('error', () => child.kill());
  const [status] = await once(child, 'exit');
  return status ?? STATUS.failed;
}

interface McpFlags extends CommonFlags {
  root?: string;
  prerender?: boolean;
}

export async function runMcp({ root = '', prerender, ...common }: McpFlags): Promise<never> {
  const { plugin = [] } = common;
  const isRelayed = process.env.CUTLOG_MCP_RELAYED !== undefined;
  delete process.env.CUTLOG_MCP_RELAYED;
  if (plugin.length > 0 && !isRelayed) process.exit(await relay());

  const project = common.project ?? (process.env.CUTLOG_PROJECT || join(root, DEFAULT_PROJECT));
  const options = { ...settingsOf(common), prerender, ...(await loadPlugins(plugin)) };
  const host = await hostTools(root, project, options);
  const output = isRelayed ? new Socket({ fd: PROTOCOL_FD, readable: false }) : process.stdout;
  const stopped = new Promise((resolve) => {
    for (const signal of SIGNALS) process.on(signal, resolve);
  });
  await Promise.race([serve(host, VERSION, process.stdin, output), stopped]);
  // Exiting ends any ffmpeg, and a plugin that ignores its signal.
  await Promise.race([host.close(), setTimeout(CLEAN_UP_MS)]);
  process.exit(STATUS.done);
}
