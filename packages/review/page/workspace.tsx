import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { OpenAction, RecordSummary } from '#sdk';
import { OpenActions } from './decide/open-actions.js';
import { History } from './history/history.js';
import { Inspector } from './inspector.js';
import { useKeys } from './keys.js';
import { type PanelName, Panels, useSize } from './panels.js';
import { Subtitles } from './player/subtitles.js';
import { Timeline } from './player/timeline.js';
import { Transport } from './player/transport.js';
import { usePairing } from './player/use-pairing.js';
import { Viewer } from './player/viewer.js';
import { needsPerson, type Project } from './project.js';
import type { View } from './view.js';

/** What a comparison starts with: the state before the step, or else another branch. */
function defaultBaseline({ from, shows }: RecordSummary, { branches }: Project): string | null {
  return from ?? branches.find(({ head }) => head !== shows)?.head ?? shows;
}

export function Workspace({ project, latest }: { project: Project; latest: RecordSummary }) {
  // With nothing chosen, the page follows the newest step.
  const [chosenId, choose] = useState<string | null>(null);
  const [baselineId, setBaseline] = useState<string | null>(null);
  const [watched, setWatched] = useState<OpenAction>();
  const [cue, setCue] = useState<{ time?: number | undefined }>({});
  const [tab, openTab] = useState<PanelName>();
  const size = useSize();
  const transport = useMemo(() => new Transport(), []);
  const step = project.byId.get(chosenId ?? '') ?? latest;
  const baseline = project.byId.get(baselineId ?? '');
  const { pairing, comparing, error } = usePairing(step, baseline, watched?.media);
  const hold = () => choose(step.id);
  const pick = (id: string | null) => {
    setWatched(undefined);
    choose(id);
  };
  const show = (id: string | null) => {
    setBaseline(null);
    pick(id);
  };
  const view = ({ record, against, time }: View) => {
    pick(record);
    setBaseline(against ?? null);
    setCue({ time });
  };
  const watch = (action: OpenAction) => {
    show(action.shows);
    // A copy, so that each press plays it from the start.
    setWatched({ ...action });
  };
  const toggleCompare = () => {
    pick(step.id);
    setBaseline(baseline ? null : defaultBaseline(step, project));
  };
  const swap = () => baseline && view({ record: baseline.id, against: step.id });
  useKeys({ c: toggleCompare, escape: () => setBaseline(null) });
  useLayoutEffect(() => {
    if (!pairing) return;
    transport.load(pairing, comparing);
    if (watched && pairing.b.facts.kind !== 'image') {
      transport.seek('b', 0);
      transport.run(1);
    }
    const { time } = transport;
    const unsubscribe = transport.listen(() => (transport.speed !== 0 || transport.time !== time) && hold());
    return () => {
      unsubscribe();
      transport.run(0);
    };
  }, [pairing, comparing, step.id, watched]);
  useLayoutEffect(() => {
    if (!pairing || cue.time === undefined) return;
    transport.seek('b', cue.time);
    setCue({});
  }, [pairing, cue]);

  const panels = {
    History: (
      <History
        {...{ project, step, baseline }}
        following={chosenId === null}
        onFollow={(on) => (on ? show(null) : hold())}
        onPick={baseline ? setBaseline : pick}
      />
    ),
    Timeline: pairing && <Timeline {...{ pairing, comparing, transport }} />,
    Notes: null,
    Transcript: null,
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
