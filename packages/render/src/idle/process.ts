import { type ChildProcess, type Serializable, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { isCacheInUse, removeScratchFoldersOf, ScratchFolder } from '../cache/scratch-folder.js';
import { trackChild } from '../ffmpeg/children.js';

const NICENESS = 10;
const HAS_GROUPS = process.platform !== 'win32';
/** A killed process needs a moment on a core to end. */
const DYING_MS = 300;
/** Its children then count as present until the system collects them, which some containers never do. */
const CHILDREN_DYING_MS = 30;

/** Gives whether it worked. The process may have ended already, or the system may forbid it. */
function attempt(act: () => unknown): boolean {
  try {
    act();
    return true;
  } catch {
    return false;
  }
}

async function waitWhile(holds: () => boolean, longestMs: number): Promise<void> {
  for (const until = Date.now() + longestMs; holds() && Date.now() < until; ) await sleep(5);
}

function lowerPriority(pid: number): void {
  const priority = Math.min(constants.priority.PRIORITY_LOW, getPriority() + NICENESS);
  attempt(() => setPriority(pid, priority));
  // Linux may share time between sessions first, and this process has one of its own.
  attempt(() => writeFileSync(`/proc/${pid}/autogroup`, String(priority), { flag: 'r+' }));
}

/**
 * A Node program at low priority, which is suspended and killed together with every ffmpeg that it starts.
 * It never keeps this program alive, and ends with it.
 */
export class IdleProcess<Message = unknown> {
  readonly #cacheDir: string;
  readonly #scratchFolder: ScratchFolder;
  readonly #child: ChildProcess;
  readonly #untrack: () => void;
  readonly #lost: () => void;
  #isSuspended = false;
  #isKilled = false;

  /** `on.lost` is called if it ends by itself. */
  constructor(script: string, cacheDir: string, on: { message(message: Message): void; lost(): void }) {
    this.#cacheDir = cacheDir;
    this.#scratchFolder = new ScratchFolder(cacheDir);
    const temporary = this.scratchFolder;
    const child = spawn(process.execPath, [script], {
      detached: HAS_GROUPS,
      env: { ...process.env, TMPDIR: temporary, TEMP: temporary, ELECTRON_RUN_AS_NODE: '1' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
    });
    this.#child = child;
    if (child.pid !== undefined) lowerPriority(child.pid);
    this.#lost = () => this.#isKilled || on.lost();
    child.on('error', this.#lost).on('exit', this.#lost);
    child.on('message', (message) => this.#isKilled || on.message(message as Message));
    child.unref();
    child.channel?.unref();
    this.#untrack = trackChild(child);
    process.on('exit', this.kill);
  }

  get scratchFolder(): string {
    return this.#scratchFolder.path;
  }

  send(message: Serializable): void {
    // A failure shows as its exit.
    this.#child.send?.(message, () => {});
  }

  /** Windows cannot, so there it only has its low priority. */
  suspend(): void {
    if (!this.#isSuspended) this.#isSuspended = this.#signalGroup('SIGSTOP');
  }

  /** Lets it run, or suspends it if another program is working with the cache. */
  runIfAlone(): void {
    if (isCacheInUse(this.#cacheDir)) this.suspend();
    else if (this.#isSuspended) this.#isSuspended = !this.#signalGroup('SIGCONT');
  }

  /** For one with no work left: it ends by itself, having waited for its children, and so leaves no zombie. */
  dismiss(): void {
    this.#child.removeAllListeners('message').off('exit', this.#lost).once('exit', this.kill);
    this.#signalGroup('SIGCONT');
    if (this.#child.connected) this.#child.disconnect();
    this.#cleanUp();
  }

  /** Leaves nothing half made. */
  readonly kill = (): void => {
    if (this.#isKilled) return;
    this.#isKilled = true;
    process.off('exit', this.kill);
    if (!this.#signalGroup('SIGKILL')) this.#child.kill('SIGKILL');
    this.#untrack();
    this.#cleanUp();
  };

  /** Kills it, and waits briefly for its processes to be gone. */
  async close(): Promise<void> {
    this.kill();
    await waitWhile(() => this.#child.exitCode === null && this.#child.signalCode === null, DYING_MS);
    await waitWhile(() => this.#signalGroup(0), CHILDREN_DYING_MS);
    this.#cleanUp();
  }

  #cleanUp(): void {
    const { pid } = this.#child;
    attempt(() => pid !== undefined && removeScratchFoldersOf(this.#cacheDir, pid));
    attempt(() => this.#scratchFolder.close());
  }

  #signalGroup(signal: NodeJS.Signals | 0): boolean {
    const { pid } = this.#child;
    return HAS_GROUPS && pid !== undefined && attempt(() => process.kill(-pid, signal));
  }
}
