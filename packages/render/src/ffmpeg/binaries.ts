import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { CutlogError } from '#core';

export type Tool = 'ffmpeg' | 'ffprobe';

const VARIABLES = { ffmpeg: 'CUTLOG_FFMPEG', ffprobe: 'CUTLOG_FFPROBE' } as const;
const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install ffmpeg',
  win32: 'winget install Gyan.FFmpeg',
};

export const INSTALL_COMMAND = INSTALL[process.platform] ?? 'sudo apt-get install ffmpeg';

export function missing(tool: Tool, cause: string): CutlogError {
  return new CutlogError('FFMPEG_MISSING', `${tool} ${cause}`, {
    hint: `Install it with \`${INSTALL_COMMAND}\`, or set ${VARIABLES[tool]} to its path`,
    details: { tool, command: INSTALL_COMMAND },
  });
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The path of the program: the one that its variable names, or the first on the PATH. */
export function locate(tool: Tool): string {
  const named = process.env[VARIABLES[tool]];
  const name = named || tool;
  const folders = basename(name) === name ? (process.env.PATH ?? '').split(delimiter).filter(Boolean) : ['.'];
  const path = folders.flatMap((folder) => [resolve(folder, name), resolve(folder, `${name}.exe`)]).find(isProgram);
  if (path) return path;
  throw missing(tool, named ? `was not found: ${VARIABLES[tool]} names ${named}` : 'was not found on the PATH');
}

/** Changes when the program does, or when libraries that it may load are installed. It starts no process. */
export function identityOf(tool: Tool): string[] {
  const path = realpathSync(locate(tool));
  return [path, join(dirname(path), '..', 'lib'), '/etc/ld.so.cache'].map((part) => {
    const stats = statSync(part, { throwIfNoEntry: false });
    return [stats?.ino, stats?.size, stats?.mtimeMs].join();
  });
}
