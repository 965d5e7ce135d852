import { Icon, Problem } from '../parts.js';
import { useWrite } from './write.js';

export function Halt({ halt }: { halt: string | null }) {
  const { busy, error, write } = useWrite();
  return (
    <>
      <p class="halt-reason">{halt}</p>
      {error && <Problem error={error} />}
      <button
        type="button"
        class={halt ? 'primary' : 'danger'}
        disabled={busy}
        title={halt ? 'Let edits, renders and actions run again' : 'Stop edits, renders and actions in every process'}
        onClick={() => write({ call: halt ? 'resume' : 'halt' })}
      >
        <Icon name={halt ? 'play' : 'halt'} />
        {halt ? 'Resume' : 'Halt'}
      </button>
    </>
  );
}
