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
  denied: 'Denied',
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

function replacedBy({ type, params, effect: { displaced } }: OpenAction): string | undefined {
  if (displaced) return `The file that is there (${size(displaced.bytes)}), of which a copy is kept`;
  return type === 'export' && params.overwrite ? 'Any file that is there by then, of which a copy is kept' : undefined;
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
        <Fields
          of={{
            Target: target,
            Replaces: replacedBy(action),
            Content: contentOf(action),
            From: [actor, reason].filter(Boolean).join(': '),
          }}
        />
        {error && <Problem error={error} />}
      </div>
      <div class="tools">
        {status === 'unknown' && choice('It failed', 'settle', '', { status: 'failed' })}
        {status === 'unknown' && choice('It happened', 'settle', '', { status: 'done' })}
        {(status === 'pending' || status === 'approved') && choice('Deny', 'deny')}
        {status === 'pending' && choice('Approve', 'approve', 'primary')}
        {status === 'denied' && choice('Approve after all', 'approve')}
      </div>
    </li>
  );
}

function Cards({ actions, ...props }: Props & { actions: readonly OpenAction[] }) {
  // In the order of asking, so that no card moves under the pointer when one is approved.
  const asked = actions.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  return (
    <ul>
      {asked.map((action) => (
        <Card key={action.id} action={action} {...props} />
      ))}
    </ul>
  );
}

export function OpenActions(props: Props) {
  const { open, denied } = props.project;
  return (
    <>
      {open.length > 0 && (
        <section class="open-actions" aria-label="Pending actions">
          <Cards actions={open} {...props} />
        </section>
      )}
      {denied.length > 0 && (
        <details class="open-actions" aria-label="Denied actions">
          <summary>Denied actions ({denied.length})</summary>
          <Cards actions={denied} {...props} />
        </details>
      )}
    </>
  );
}
