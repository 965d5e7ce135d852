import { useMemo, useRef, useState } from 'preact/hooks';
import type { Pairing, RecordSummary } from '#sdk';
import { OpenActions } from './decide/open-actions.js';
import { History } from './history/history.js';
import { Inspector } from './inspector.js';
import { useKeys } from './keys.js';
import { useMarking } from './notes/marking.js';
import { Notes } from './notes/notes.js';
import { countAnswered, useNotes } from './notes/use-notes.js';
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

/** Whether only stills are shown. The answer stays while the next record loads, so that the page holds still. */
function useStill(pairing: Pairing | undefined, comparing: boolean): boolean {
  const still = useRef(false);
  if (pairing) still.current = !pairing.b.facts.duration && !(comparing && pairing.a?.facts.duration);
  return still.current;
}

const isTranscript = ({ type }: RecordSummary) => type === 'transcript' || type === 'transcribe';

export function Workspace({ project, latest }: { project: Project; latest: RecordSummary }) {
  const { step, baseline, watched, pairing, comparing, error, transport, following, view, hold, follow, watch } =
    useView(project, latest);
  const [tab, openTab] = useState<PanelName>();
  const size = useSize();
  const marking = useMarking({ pairing, transport, hold, openTab });
  const notes = useNotes(project, step);
  const still = useStill(pairing, comparing);
  // Of the whole project, so that the history keeps its height from one row to the next.
  const transcribed = useMemo(() => project.steps.some(isTranscript), [project.steps]);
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
    ...(!still && {
      Timeline: pairing && <Timeline {...{ project, step, notes, pairing, comparing, transport }} onWritten={show} />,
    }),
    Notes: <Notes {...{ project, step, notes, pairing, transport, marking, view }} />,
    ...((transcribed || !still) && {
      Transcript: <Transcript {...{ transport, marking }} shown={step.shows} mediaVersion={project.mediaVersion} />,
    }),
    Actions: <OpenActions project={project} onWatch={watch} />,
  };
  return (
    <div class={`workspace ${size}`} data-still={still || undefined} data-transcribed={transcribed || undefined}>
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
        waiting={{ Actions: project.actions.filter(needsPerson).length, Notes: countAnswered(notes) }}
        chosen={tab}
        onChoose={openTab}
      />
    </div>
  );
}
