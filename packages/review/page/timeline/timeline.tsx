import { useState } from 'preact/hooks';
import type { Pairing, RecordSummary } from '#sdk';
import { useKeys } from '../keys.js';
import type { ShownNotes } from '../notes/use-notes.js';
import type { Transport } from '../player/transport.js';
import { branchOf, type Project } from '../project.js';
import { Differences } from './differences.js';
import { NotesRow } from './notes.js';
import { Origin, type Picked } from './origin.js';
import { Bands, Scrubber, Ticks } from './ruler.js';
import { AllTracks, ClipsOnly } from './tracks.js';
import { useZoom, type Zoom } from './zoom.js';

interface Props {
  project: Project;
  /** The record that side B shows. */
  step: RecordSummary;
  notes: ShownNotes;
  pairing: Pairing;
  comparing: boolean;
  transport: Transport;
  onWritten(id: string): void;
}

function ZoomButtons({ zoom: { by, fits, isClosest } }: { zoom: Zoom }) {
  const [closer, further, fit] = [() => by(2), () => by(1 / 2), () => by(0)];
  useKeys({ '+': closer, '=': closer, '-': further, 0: fit });
  // A button that is truly disabled would lose the focus at the end of its range.
  return (
    <div class="stepper">
      <button type="button" aria-label="Zoom out" title="Zoom out (-)" aria-disabled={fits} onClick={further}>
        −
      </button>
      <button type="button" aria-label="Zoom in" title="Zoom in (+)" aria-disabled={isClosest} onClick={closer}>
        +
      </button>
      <button type="button" title="Show all of it (0)" aria-disabled={fits} onClick={fit}>
        Fit
      </button>
    </div>
  );
}

/** The tracks of a record, under the clips of the one that it is compared with. */
export function Timeline({ project, step, notes, pairing, comparing, transport, onWritten }: Props) {
  const { a, b, links } = pairing;
  const duration = Math.max(a?.facts.duration ?? 0, b.facts.duration ?? 0);
  const zoom = useZoom(duration, transport);
  const { view } = zoom;
  const [lastPicked, onPick] = useState<Picked>();
  const picked = lastPicked?.id === b.id || lastPicked?.id === a?.id ? lastPicked : undefined;
  const pickedIn = picked?.id === b.id ? step : comparing ? project.byId.get(picked?.id ?? '') : step;
  const [nameOfA, nameOfB] = comparing ? ['A', 'B'] : ['before', a ? 'after' : 'clips'];
  const shared = { pairing, view, transport, picked, onPick, mediaVersion: project.mediaVersion };
  return (
    <section class="timeline" aria-label="Timeline">
      <div ref={zoom.scroller} class={zoom.fits ? 'tracks fits' : 'tracks'} tabIndex={-1}>
        <div style={{ width: `calc(var(--names) + ${duration * view.scale}px)` }}>
          <div class="track ruler">
            <span ref={zoom.names} class="track-name" />
            <div class="lane">
              <Ticks {...{ view, duration }} />
              {Boolean(b.facts.duration) && <Scrubber side="b" name={nameOfB} {...{ view, transport }} />}
            </div>
          </div>
          {notes.record === b.id && <NotesRow listed={notes.listed} {...{ view, transport }} />}
          {a?.facts.duration ? (
            <>
              <ClipsOnly {...shared} side="a" cut={a} name={nameOfA} />
              <div class="track between">
                <span class="track-name" />
                <div class="lane">
                  <Bands {...{ links, view }} />
                  <Scrubber side="a" name={nameOfA} {...{ view, transport }} />
                </div>
              </div>
            </>
          ) : null}
          {zoom.isShown && Boolean(b.facts.duration) && <AllTracks {...shared} side="b" cut={b} name={nameOfB} />}
        </div>
      </div>
      {picked && (
        <Origin
          key={`${picked.id} ${picked.time} ${picked.item.record}`}
          {...{ picked, project, onWritten }}
          branch={pickedIn && branchOf(project, pickedIn)}
          edge={picked.time > (view.start + view.end) / 2 ? 'left' : 'right'}
          onClose={() => onPick(undefined)}
        />
      )}
      {comparing && <p class="verdict" title={pairing.summary}>{`B is ${pairing.summary}`}</p>}
      <div class="timeline-tools">
        <Differences {...{ pairing, transport }} />
        <ZoomButtons zoom={zoom} />
      </div>
    </section>
  );
}
