import { Icon, Problem } from '../components.js';
import { Decision } from './decision.js';
import { useWrite } from './write.js';

export function Halt({ halt }: { halt: string | null }) {
  const { busy, error, write } = useWrite();
  return (
    <>
      <p class="halt-reason">{halt}</p>
      {error && <Problem error={error} />}
      <Decision
        offered={halt !== null}
        busy={busy}
        look="primary"
        title="Let agents edit, render and act again"
        decide={() => write({ call: 'resume' })}
      >
        <Icon name="play" />
        Resume
      </Decision>
      <Decision
        offered
        busy={busy || halt !== null}
        look="danger"
        title="Stop every agent's edits, renders and actions. You can still watch"
        decide={() => write({ call: 'halt' })}
      >
        <Icon name="halt" />
        Halt
      </Decision>
    </>
  );
}
