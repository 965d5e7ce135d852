import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { nanoid } from 'nanoid';
import { processStatus } from '../runtime/process-status.js';
import { codeOf } from '../runtime/storage-failure.js';
import { hashOfText } from './hash.js';

/** Where process ids mean the same: one machine, or one container on it. */
function pidNamespace(): string {
  try {
    return `${hostname()} ${readlinkSync('/proc/self/ns/pid')}`;
  } catch {
    return hostname();
  }
}

const PID_NAMESPACE = hashOfText(pidNamespace()).slice(0, 8);

/** A name for one call, from which others can tell whether its process still runs. */
export function newOwner(): string {
  return [PID_NAMESPACE, process.pid, processStatus(process.pid)?.startedAt ?? '', nanoid(10)].join('.');
}

export const belongsTo = (owner: string, pid: number) => owner.startsWith(`${PID_NAMESPACE}.${pid}.`);

/** Undefined for a process on another machine, of which nothing can be known. */
export function isRunning(owner: string): boolean | undefined {
  const [ownerNamespace, pid, startedAt] = owner.split('.');
  if (ownerNamespace !== PID_NAMESPACE) return undefined;
  const status = processStatus(Number(pid));
  if (status) return !status.zombie && status.startedAt === startedAt;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
