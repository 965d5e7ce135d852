import type { OpenAction } from '#sdk';
import { Thumbnail } from '../history/thumbnail.js';
import { Fields, Problem } from '../parts.js';
import type { Project } from '../project.js';
import { size } from '../words.js';
import { useWrite } from './write.js';

const STANDING: Partial<Record<string, string>> = {
  pending: 'Waiting for you',
  approved: 'Approved, not yet run',
  unknown: 'Outcome unknown',
};

interface Props {
  project: Project;
  onShow(id: string): void;
}

function contentOf({ type, summary, params, effect: { format, bytes, sha256 } }: OpenAction): string {
  if (type === 'purge') return summary;
  if (!sha256) return JSON.stringify(params);
  return [format, bytes && size(bytes), `SHA-256 ${sha256.slice(0, 12)}`].filter(Boolean).join(' · ');
}

function Card({ action, project, onShow }: Props & { action: OpenAction }) {
  const { id, type, actor, reason, shows, effect } = action;
  const { status, tier, target } = effect;
  const { busy, error, write } = useWrite();
  const choice = (name: string, call: 'approve' | 'deny' | 'settle', look = '', params = {}) => (
    <button type="button" class={look} disabled={busy} onClick={() => write({ call, params: { id, ...params } })}>
      {name}
    </button>
  );
  return (
    <li class={`card ${status}`}>
      {shows && (
        <button
          type="button"
          class="watch"
          aria-label={`Watch the content of this ${type}`}
          onClick={() => onShow(shows)}
        >
          <Thumbnail id={shows} era={project.era} />
          <span>Watch</span>
        </button>
      )}
      <div class="what">
        <h3>
          {STANDING[status]}: {type} <span class={`tier ${tier}`}>{tier}</span>
        </h3>
        <Fields of={{ Target: target, Content: contentOf(action), From: [actor, reason].filter(Boolean).join(': ') }} />
        {error && <Problem error={error} />}
      </div>
      <div class="tools">
        {status === 'unknown' ? choice('It failed', 'settle', '', { status: 'failed' }) : choice('Deny', 'deny')}
        {status === 'unknown' && choice('It happened', 'settle', '', { status: 'done' })}
        {status === 'pending' && choice('Approve', 'approve', 'primary')}
      </div>
    </li>
  );
}

export function OpenActions({ project, onShow }: Props) {
  if (project.open.length === 0) return null;
  // In the order of asking, so that no card moves under the pointer when one is approved.
  const asked = project.open.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  return (
    <section class="open-actions" aria-label="Pending actions">
      <ul>
        {asked.map((action) => (
          <Card key={action.id} action={action} project={project} onShow={onShow} />
        ))}
      </ul>
    </section>
  );
}
