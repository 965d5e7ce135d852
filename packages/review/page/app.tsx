import { useEffect, useState } from 'preact/hooks';
import type { Step } from '#sdk';
import { Halt } from './decide/halt.js';
import { OpenActions } from './decide/open-actions.js';
import { History } from './history/history.js';
import { Inspector } from './inspector.js';
import { useKeys } from './keys.js';
import { Problem } from './parts.js';
import { Viewer } from './player/viewer.js';
import { type Project, useProject } from './project.js';

/** What a comparison starts with: the state before the step, or else another branch. */
function rivalOf({ from, shows }: Step, { branches }: Project): string | null {
  return from ?? branches.find(({ head }) => head !== shows)?.head ?? shows;
}

function Workspace({ project, latest }: { project: Project; latest: Step }) {
  // With nothing chosen, the page follows the newest step.
  const [chosenId, choose] = useState<string | null>(null);
  const [rivalId, setRival] = useState<string | null>(null);
  const step = project.byId.get(chosenId ?? '') ?? latest;
  const rival = project.byId.get(rivalId ?? '');
  const hold = () => choose(step.id);
  const show = (id: string | null) => {
    setRival(null);
    choose(id);
  };
  const toggleCompare = () => {
    hold();
    setRival(rival ? null : rivalOf(step, project));
  };
  const swap = () => {
    setRival(step.id);
    choose(rivalId);
  };
  useKeys({ c: toggleCompare, escape: () => setRival(null) });
  return (
    <div class="workspace">
      <main>
        <OpenActions project={project} onShow={show} />
        <Inspector {...{ project, step, rival, hold, toggleCompare, swap, setRival }} onWritten={show} />
        <Viewer project={project} step={step} rival={rival} onUse={hold} />
      </main>
      <History
        project={project}
        step={step}
        rival={rival}
        following={chosenId === null}
        onFollow={(on) => (on ? show(null) : hold())}
        onPick={rival ? setRival : choose}
      />
    </div>
  );
}

function Empty() {
  return (
    <main class="blank">
      <h2>No edits yet</h2>
      <p>Each step appears here as it is made. Start an agent on this project, or import a file yourself:</p>
      <code>cutlog import talk.mp4</code>
    </main>
  );
}

export function App() {
  const { project, error } = useProject();
  const latest = project?.steps.findLast(({ kind }) => kind === 'edit' || kind === 'pointer') ?? project?.steps.at(-1);
  const waiting = project?.open.filter(({ effect }) => effect.status !== 'approved').length;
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
