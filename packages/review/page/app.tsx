import { useEffect } from 'preact/hooks';
import { Problem } from './components.js';
import { Halt } from './decide/halt.js';
import { needsPerson, useProject } from './project.js';
import { Workspace } from './workspace.js';

function Empty() {
  return (
    <main class="blank">
      <h2>No edits yet</h2>
      <p>Each edit appears here as it is made. Start an agent on this project, or import a file yourself:</p>
      <code>cutlog import talk.mp4</code>
    </main>
  );
}

export function App() {
  const { project, error } = useProject();
  const latest = project?.steps.findLast(({ kind }) => kind === 'edit' || kind === 'pointer') ?? project?.steps.at(-1);
  const waiting = project?.actions.filter(needsPerson).length;
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ''}Cutlog review`;
  }, [waiting]);
  const [state, said] = error ? ['lost', 'Offline'] : project?.halt ? ['halted', 'Halted'] : ['live', 'Live'];
  return (
    <>
      <header class="top">
        <h1>
          Cutlog <span>review</span>
        </h1>
        {project && <output class={`pulse ${state}`}>{said}</output>}
        {project && <Halt halt={project.halt} />}
      </header>
      {error && <Problem error={error} />}
      {project && (latest ? <Workspace project={project} latest={latest} /> : <Empty />)}
      {!project && !error && (
        <main class="blank">
          <progress aria-label="Reading the history" />
          <p>Reading the history…</p>
        </main>
      )}
    </>
  );
}
