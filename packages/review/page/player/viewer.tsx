import { useState } from 'preact/hooks';
import type { OpenAction, Pairing, PairingSide, RecordSummary } from '#sdk';
import type { Failure } from '../api.js';
import { Problem } from '../components.js';
import { describe, shortId } from '../format.js';
import { namesAt, type Project } from '../project.js';
import { Controls } from './controls.js';
import type { Side } from './pairing.js';
import { Screen } from './screen.js';
import type { Transport } from './transport.js';

interface Props {
  project: Project;
  step: RecordSummary;
  pairing: Pairing | undefined;
  comparing: boolean;
  error: Failure | undefined;
  transport: Transport;
  /** The action whose content is to play, in that action's format. */
  watched: OpenAction | undefined;
}

function Toggle({ on, set, name }: { on: boolean; set(on: boolean): void; name: string }) {
  return (
    <button type="button" aria-pressed={on} onClick={() => set(!on)}>
      {name}
    </button>
  );
}

/** One record, or two side by side, with the controls beneath. */
export function Viewer({ project, step, pairing, comparing, error, transport, watched }: Props) {
  const [full, setFull] = useState(false);
  const [wipeWanted, setWipeWanted] = useState(true);
  const [wipe, setWipe] = useState(50);

  if (!pairing) {
    return (
      <section class="viewer" aria-label="Player">
        <div class="stage">
          <div class="veil">
            {error && <Problem error={error} />}
            {!step.shows && 'This record shows no media.'}
          </div>
        </div>
        <div class="deck vacant" />
      </section>
    );
  }

  const sides: [Side, PairingSide][] = [['b', pairing.b]];
  if (comparing && pairing.a) sides.unshift(['a', pairing.a]);
  const kinds = sides.map(([, cut]) => cut.facts.kind);
  const still = kinds.every((kind) => kind === 'image');
  const wiping = comparing && still && wipeWanted;
  return (
    <section class="viewer" aria-label="Player">
      <div class={wiping ? 'stage wiping' : 'stage'} style={{ '--wipe': `${wipe}%` }}>
        {sides.map(([side, cut]) => (
          <figure key={side} class={side}>
            <figcaption>
              {comparing && <span class="side">{side.toUpperCase()}</span>}
              <b>{namesAt(project, cut.id).join(', ') || `${project.byId.get(cut.id)?.type} ${shortId(cut.id)}`}</b>
              <span>{`${describe(cut.facts)} · ${cut.format}`}</span>
            </figcaption>
            <div class="screen">
              <Screen
                key={cut.id}
                {...{ cut, side, full, transport }}
                mediaVersion={project.mediaVersion}
                format={watched?.media}
              />
            </div>
          </figure>
        ))}
        {wiping && (
          <div class="wipe">
            <input
              type="range"
              aria-label="Wipe position"
              value={wipe}
              onInput={({ currentTarget }) => setWipe(currentTarget.valueAsNumber)}
            />
          </div>
        )}
      </div>
      {still && comparing && (
        <div class="deck controls">
          <p class="verdict">{`B is ${pairing.summary}`}</p>
          <Toggle name="Wipe" on={wipeWanted} set={setWipeWanted} />
        </div>
      )}
      {!still && (
        <div class="deck">
          <Controls transport={transport}>
            {kinds.includes('video') && <Toggle name="Full quality" on={full} set={setFull} />}
          </Controls>
        </div>
      )}
    </section>
  );
}
