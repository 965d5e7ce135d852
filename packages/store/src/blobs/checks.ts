import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nanoid } from 'nanoid';

/** What was found when a stored file was last hashed. */
export interface Check {
  /** What the file system said of the file then. */
  stamp: string;
  whole: boolean;
  /** In milliseconds since 1970. */
  at: number;
  /** Whether the file has been read since, so that something may have been made from bytes that nobody hashed. */
  read: boolean;
}

/** Every check is written this long, so that it covers the one before. */
const LENGTH = 200;

/** Changes with any write, since no program can set `ctime` back. Nothing if there is no file. */
export function stampOf(path: string): string | undefined {
  const found = statSync(path, { bigint: true, throwIfNoEntry: false });
  return found && [found.ino, found.size, found.mtimeNs, found.ctimeNs].join();
}

/** The last check of each stored file, shared by all processes. A lost one costs only another hash. */
export class Checks {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  get(sha256: string): Check | undefined {
    try {
      return JSON.parse(readFileSync(join(this.#folder, sha256), 'utf8')) as Check;
    } catch {
      return undefined;
    }
  }

  set(sha256: string, check: Check): void {
    const [path, last] = [join(this.#folder, sha256), this.get(sha256)];
    const text = JSON.stringify(check).padEnd(LENGTH);
    try {
      // Replacing a file waits for the disk. Where the finding stands, even a reader that sees half of each gets that.
      if (last?.stamp === check.stamp && last.whole === check.whole) {
        writeFileSync(path, text, { flag: 'r+' });
        return;
      }
      const draft = join(this.#folder, nanoid());
      mkdirSync(this.#folder, { recursive: true });
      writeFileSync(draft, text);
      renameSync(draft, path);
    } catch {
      // A project on a read-only or full disk is hashed each time.
    }
  }

  remove(sha256: string): void {
    rmSync(join(this.#folder, sha256), { force: true });
  }
}
