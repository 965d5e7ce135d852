import { useState } from 'preact/hooks';
import type { OpenAction } from '#sdk';
import { needsPerson, type Project } from '../project.js';
import { Card } from './card.js';

interface Props {
  project: Project;
  onWatch(action: OpenAction): void;
}

/** An action that runs without anyone's approval is only a row of the history. */
function isOpen(action: OpenAction): boolean {
  const { status, by } = action.effect;
  return needsPerson(action) || status === 'approved' || (status === 'started' && by !== undefined);
}

const isDenied = ({ effect }: OpenAction) => effect.status === 'denied';

/** Cards are only added, at the end, until the person clears the finished ones. */
function useCards(actions: readonly OpenAction[]) {
  const afresh = () => ({ denied: new Set(actions.filter(isDenied).map(({ id }) => id)), listed: new Set<string>() });
  const [{ denied, listed }, setIds] = useState(afresh);
  for (const action of actions) {
    if (denied.has(action.id) ? needsPerson(action) : isOpen(action) || isDenied(action)) listed.add(action.id);
  }
  const byId = new Map(actions.map((action) => [action.id, action]));
  const cardsOf = (ids: Set<string>) => [...ids].flatMap((id) => byId.get(id) ?? []);
  return { denied: cardsOf(denied), listed: cardsOf(listed), clear: () => setIds(afresh()) };
}

/** It has its place on the page even while it is empty, so that the first action pushes nothing aside. */
export function OpenActions({ project: { actions, mediaVersion }, onWatch }: Props) {
  const { denied, listed, clear } = useCards(actions);
  const waiting = listed.filter(needsPerson).length;
  const cards = (shown: OpenAction[]) => (
    <ul>
      {shown.map((action) => (
        <Card key={action.id} {...{ action, mediaVersion, onWatch }} />
      ))}
    </ul>
  );
  return (
    <aside class="actions" aria-label="Actions">
      <header class="panel-title">
        <h2>Actions</h2>
        <span class={waiting > 0 ? 'waiting' : 'quiet'}>{waiting || 'None'} waiting</span>
        <button type="button" disabled={listed.every(isOpen)} onClick={clear}>
          Clear finished
        </button>
      </header>
      <div class="cards">
        {denied.length > 0 && (
          <details aria-label="Denied actions">
            <summary>Denied actions ({denied.length})</summary>
            {cards(denied)}
          </details>
        )}
        {listed.length > 0 ? (
          <section aria-label="Pending actions">{cards(listed)}</section>
        ) : (
          <p class="quiet">Uploads, purges and other actions wait here for your approval.</p>
        )}
      </div>
    </aside>
  );
}
