import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { OpenAction, RecordSummary } from '#sdk';
import { useAddress } from './address.js';
import { Transport } from './player/transport.js';
import { usePairing } from './player/use-pairing.js';
import type { Project } from './project.js';
import { type View, viewIn } from './view.js';

/** Its `time` lasts until the player has gone there. */
interface Wanted extends View {
  /** The action whose content is to play, in that action's format. */
  watched?: OpenAction | undefined;
}

/** What the page shows, and the ways to change it. With nothing chosen, it follows the newest record. */
export function useView(project: Project, latest: RecordSummary) {
  const [wanted, setWanted] = useState<Wanted | undefined>(() => viewIn(location.hash, project.byId));
  const transport = useMemo(() => new Transport(), []);
  const step = project.byId.get(wanted?.record ?? '') ?? latest;
  const baseline = project.byId.get(wanted?.against ?? '');
  const watched = wanted?.watched;
  const { pairing, comparing, error, stale } = usePairing(step, baseline, watched?.media);

  const view: (view: View) => void = setWanted;
  /** Keeps a new record from taking the player away. */
  const hold = () => setWanted((held) => held ?? { record: step.id });
  const follow = () => {
    transport.run(0);
    setWanted(undefined);
  };
  // A copy, so that each press plays it from the start.
  const watch = (action: OpenAction) => setWanted({ record: action.shows ?? step.id, watched: { ...action } });

  useLayoutEffect(() => {
    if (!pairing) return;
    transport.load(pairing, comparing);
    if (watched && pairing.b.facts.kind !== 'image') {
      transport.seek('b', 0);
      transport.run(1);
    }
    let { time } = transport;
    const unsubscribe = transport.listen(() => {
      if (transport.speed !== 0 || transport.time !== time) hold();
      time = transport.time;
    });
    return () => {
      unsubscribe();
      transport.run(0);
    };
  }, [pairing, comparing, step.id, watched]);

  // A record that was just written may not have reached the page yet.
  const arrived = wanted?.record === step.id && wanted.against === baseline?.id && pairing && !stale;
  useLayoutEffect(() => {
    if (!arrived || wanted.time === undefined) return;
    transport.seek(wanted.side ?? 'b', wanted.time);
    setWanted({ record: wanted.record, against: wanted.against });
  }, [arrived, wanted]);

  const current = () => wanted && { time: transport.time, side: transport.lead, ...wanted };
  useAddress({ project, transport, current, onVisit: view });
  return {
    step,
    baseline,
    watched,
    pairing,
    comparing,
    error,
    transport,
    following: !wanted,
    view,
    hold,
    follow,
    watch,
  };
}
