import { useState } from 'preact/hooks';
import type { CallName } from '../../src/calls.js';
import { ask, type Failure, type Request } from '../api.js';
import { refresh } from '../project.js';

export function useWrite() {
  const [{ busy, error }, setState] = useState<{ busy?: boolean; error?: Failure }>({});
  async function write<Name extends CallName>(request: Request<Name>) {
    setState({ busy: true });
    const { result, error } = await ask(request);
    refresh();
    setState({ error });
    return result;
  }
  return { busy, error, write, forget: () => setState({}) };
}
