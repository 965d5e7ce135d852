import { useEffect, useMemo, useState } from 'preact/hooks';
import type { OpenAction, Overview, RecordSummary } from '#sdk';
import { ask, type Failure, reconnections } from './api.js';

const POLL_MS = 400;
const RETRY_MS = 1000;

/** An overview whose `steps` are the whole log, and whose `actions` are all that have been heard of, oldest first. */
export interface Project extends Overview {
  byId: ReadonlyMap<string, RecordSummary>;
  /** The edits that some branch includes. The others are set aside. */
  inForce: ReadonlySet<string>;
}

/** The edits that these branches include. */
export function editsOn(branches: readonly { head: string }[], byId: Project['byId']): Set<string> {
  const found = new Set(branches.map(({ head }) => head));
  for (const id of found) found.add(byId.get(id)?.from ?? id);
  return found;
}

let wake = () => {};
const awaitingPoll: (() => void)[] = [];

/** Looks at the log now, as after a write. It settles once the page has what is there, or has failed to get it. */
export function refresh(): Promise<void> {
  wake();
  return new Promise((resolve) => awaitingPoll.push(resolve));
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, milliseconds);
  });
}

/** Follows the log by polling, which holds none of the six connections that a browser allows. */
export function useProject(): { project?: Project; error?: Failure } {
  const [project, setProject] = useState<Project>();
  const [error, setError] = useState<Failure>();
  const [returns, setReturns] = useState(0);
  useEffect(() => {
    const unwanted = new AbortController();
    const byId = new Map<string, RecordSummary>();
    const actions = new Map<string, OpenAction>();
    async function follow(signal: AbortSignal) {
      let afterSeq: number | undefined;
      while (!signal.aborted) {
        // A poll that was already on its way may not hold their writes.
        const served = awaitingPoll.length;
        const { result, error } = await ask({ call: 'overview', params: { afterSeq } }, { signal });
        setError(error);
        setReturns(reconnections());
        afterSeq = result?.seq ?? afterSeq;
        for (const step of result?.steps ?? []) byId.set(step.id, step);
        for (const action of result?.actions ?? []) actions.set(action.id, action);
        if (result?.more) continue;
        if (result) {
          const inForce = editsOn(result.branches, byId);
          setProject({ ...result, byId, inForce, steps: [...byId.values()], actions: [...actions.values()] });
        }
        for (const resolve of awaitingPoll.splice(0, served)) resolve();
        if (awaitingPoll.length === 0) await pause(error ? RETRY_MS : POLL_MS);
      }
    }
    follow(unwanted.signal);
    return () => unwanted.abort();
  }, []);
  // Pictures that failed to load while the server was away are asked for again.
  const current = useMemo(
    () => project && { ...project, mediaVersion: `${project.mediaVersion} ${returns}` },
    [project, returns],
  );
  return { project: current, error };
}

export const needsPerson = ({ effect: { status } }: OpenAction) => status === 'pending' || status === 'unknown';

/** The branch that a step is about, though a label and some actions are on none. */
export function branchOf({ branches, byId }: Project, { branch, via, shows }: RecordSummary): string | undefined {
  const candidates = [branch, via, byId.get(shows ?? '')?.branch];
  return candidates.find((candidate) => branches.some(({ name }) => name === candidate)) ?? undefined;
}

/** The branches and labels that point at an edit. */
export function namesAt({ branches, labels }: Project, id: string | null): string[] {
  return [...branches, ...labels].filter(({ head }) => head === id).map(({ name }) => name);
}
