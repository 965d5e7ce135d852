import { CutlogError, isObject, messageOf } from '#core';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than the system allows',
  SQLITE_FULL: 'the disk is full',
  EROFS: 'the file system is read-only',
  SQLITE_READONLY: 'the project is read-only',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  SQLITE_CANTOPEN: 'the log cannot be opened; its folder may be read-only or gone',
  SQLITE_IOERR: 'the disk gave an error, or is full',
  EIO: 'the disk gave an error',
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'part of the path is a file, not a folder',
  EEXIST: 'a file is in the way',
  EISDIR: 'it is a folder',
  ENAMETOOLONG: 'the name is too long',
  ELOOP: 'its links go round in a circle',
  EMFILE: 'too many files are open',
  ERR_INVALID_ARG_VALUE: 'the path is not valid',
};

/** The code of an error from the file system or SQLite, without SQLite's finer suffix. */
export function codeOf(error: unknown): string | undefined {
  const code = isObject(error) && typeof error.code === 'string' ? error.code : undefined;
  return code?.replace(/^(SQLITE_[A-Z]+)_.*/, '$1');
}

/** Why the file system refused, in words. */
export function causeOf(error: unknown): string {
  return CAUSES[codeOf(error) ?? ''] ?? messageOf(error);
}

export function corrupt(message: string, hint = 'Run `cutlog verify`, and restore the project from a backup') {
  return new CutlogError('CORRUPT_PROJECT', message, { hint });
}

/** Gives any failure its code and cause. `doing` finishes the sentence "Could not …". */
export function explain(error: unknown, doing: string): CutlogError {
  if (error instanceof CutlogError) return error;
  const code = codeOf(error) ?? '';
  const message = `Could not ${doing}: ${causeOf(error)}`;
  if (code === 'SQLITE_CORRUPT' || code === 'SQLITE_NOTADB') return corrupt(message);
  if (code === 'SQLITE_BUSY') {
    return new CutlogError('BUSY', message, { hint: 'Another process is holding the log; call again', cause: error });
  }
  if (Object.hasOwn(CAUSES, code)) {
    const hint = 'Mend that and call again; no record was lost';
    return new CutlogError('STORAGE_FAILED', message, { hint, details: { errno: code }, cause: error });
  }
  return new CutlogError('INTERNAL', message, { hint: 'This is a fault in Cutlog; please report it', cause: error });
}
