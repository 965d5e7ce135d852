import { useState } from 'preact/hooks';
import type { RecordSummary } from '#sdk';
import { OpenActions } from './decide/open-actions.js';
import { History } from './history/history.js';
import { Inspector } from './inspector.js';
import { useKeys } from './keys.js';
import { useMarking } from './notes/marking.js';
import { Notes } from './notes/notes.js';
import { type PanelName, Panels } from './panels.js';
import { Subtitles } from './player/subtitles.js';
import { Viewer } from './player/viewer.js';
import { needsPerson, type Project } from './project.js';
import { useSize } from './size.js';
import { Timeline } from './timeline/timeline.js';
import { Transcript } from './transcript/transcript.js';
import { useView } from './use-view.js';

/** What a comparison starts with: the state before the step, or else another branch. */
function defaultBaseline({ from, shows }: RecordSummary, { branches }: Project): string | null {
  return from ?? branches.find(({ head }) => head !== shows)?.head ?? shows;
}

export function Workspace({ project, latest }: { project: Project; latest: RecordSummary }) {
  const { step, baseline, watched, pairing, comparing, error, transport, following, view, hold, follow, watch } =
    useView(project, latest);
  const [tab, openTab] = useState<PanelName>();
  const size = useSize();
  const marking = useMarking({ pairing, transport, hold, openTab });
  const show = (record: string) => view({ record });
  const setBaseline = (against: string | null) => view({ record: step.id, against: against ?? undefined });
  const toggleCompare = () => setBaseline(baseline ? null : defaultBaseline(step, project));
  const swap = () => baseline && view({ record: baseline.id, against: step.id });
  useKeys({ c: toggleCompare, escape: () => baseline && setBaseline(null) });

  const panels = {
    History: (
      <History
        {...{ project, step, baseline }}
        following={following}
        onFollow={(on) => (on ? follow() : hold())}
        onPick={baseline ? setBaseline : show}
      />
    ),
    Timeline: pairing && <Timeline {...{ project, step, pairing, comparing, transport }} onWritten={show} />,
    Notes: <Notes {...{ project, step, pairing, transport, marking, view }} />,
    Transcript: <Transcript {...{ transport, marking }} shown={step.shows} mediaVersion={project.mediaVersion} />,
    Actions: <OpenActions project={project} onWatch={watch} />,
  };
  return (
    <div class={`workspace ${size}`}>
      <main>
        <Inspector {...{ project, step, baseline, hold, toggleCompare, swap, setBaseline }} onWritten={show} />
        {watched?.subtitles ? (
          <Subtitles id={step.id} format={watched.subtitles} />
        ) : (
          <Viewer {...{ project, step, pairing, comparing, error, transport, watched }} />
        )}
      </main>
      <Panels
        {...{ size, panels }}
        waiting={project.actions.filter(needsPerson).length}
        chosen={tab}
        onChoose={openTab}
      />
    </div>
  );
}
