import { useEffect } from 'preact/hooks';
import type { OpenAction } from '#sdk';
import { Fields, Icon, Problem } from '../components.js';
import { asText, size, statusOf } from '../format.js';
import { Thumbnail } from '../history/thumbnail.js';
import { Decision } from './decision.js';
import { useWrite } from './write.js';

interface Props {
  action: OpenAction;
  mediaVersion: string;
  onWatch(action: OpenAction): void;
}

const linesOf = (lines: readonly string[] = []) =>
  lines.length > 0 ? lines.map((line) => <p key={line}>{line}</p>) : undefined;

function contentOf({ type, summary, params, asked: { format, bytes, sha256, removes } }: OpenAction): string {
  if (type === 'purge') return removes ? `remove ${removes}` : summary;
  if (!sha256) return JSON.stringify(params);
  return [format, bytes && size(bytes), `SHA-256 ${sha256.slice(0, 12)}`].filter(Boolean).join(' · ');
}

function replacedBy({ type, params, asked: { displaced } }: OpenAction): string | undefined {
  if (displaced) return `The file that is there (${size(displaced.bytes)}), of which a copy is kept`;
  return type === 'export' && params.overwrite ? 'Any file that is there by then, of which a copy is kept' : undefined;
}

function answerTo({ type, effect: { result } }: OpenAction): Record<string, string | undefined> {
  if (result === undefined || result === null) return {};
  if (type !== 'upload') return { Result: asText(result) };
  const { id, location, httpStatus } = Object.fromEntries(
    Object.entries(result).map(([name, value]) => [name, asText(value)]),
  );
  return { Id: id, Location: location, Answer: httpStatus && `HTTP ${httpStatus}` };
}

function Outcome({ action }: { action: OpenAction }) {
  const { status, target, error, by, reason, warnings = [] } = action.effect;
  const newWarnings = warnings.filter((warning) => !action.asked.warnings?.includes(warning));
  return (
    <>
      {/* The target is shown above, and a long one would push the cause out of view. */}
      {error && (
        <p class="failure">{error.message.replace(` to ${target}`, '').replace(/^(The upload) to \S+/, '$1')}</p>
      )}
      {status === 'pending' && <p class="quiet">{reason && `It waits, as ${reason}.`}</p>}
      {status === 'approved' && <p class="quiet">Approved by {by}. It runs when the agent asks again.</p>}
      {status === 'denied' && <p class="quiet">Denied by {by}.</p>}
      {status === 'started' && <progress aria-label="Running" />}
      <Fields of={{ Warnings: linesOf(newWarnings), ...answerTo(action) }} />
    </>
  );
}

function Watch({ action, mediaVersion, onWatch }: Props) {
  const { type, shows, media, subtitles, sound, asked } = action;
  // A timeline document has no picture or sound to play.
  if (!shows || (asked.format && !media && !subtitles)) return null;
  return (
    <button
      type="button"
      class="watch"
      aria-label={`Watch the content of this ${type}`}
      onClick={() => onWatch(action)}
    >
      {sound || subtitles ? (
        <span class="thumbnail">
          <Icon name={sound ? 'sound' : 'note'} />
        </span>
      ) : (
        <Thumbnail id={shows} mediaVersion={mediaVersion} />
      )}
      <span>Watch</span>
    </button>
  );
}

/** What was asked never changes, and all that does has a fixed height: a card keeps its size whatever happens to it. */
export function Card(props: Props) {
  const { action } = props;
  const { id, type, actor, reason, method, asked } = action;
  const { status } = action.effect;
  const { busy, error, write, forget } = useWrite();
  useEffect(forget, [status]);
  const choice = (name: string, offered: boolean, call: 'approve' | 'deny' | 'settle', look = '', params = {}) => (
    <Decision {...{ offered, busy, look }} decide={() => write({ call, params: { id, ...params } })}>
      {name}
    </Decision>
  );
  return (
    <li class={`card ${status}`}>
      <div class="heading">
        <h3 aria-live="polite">
          {statusOf(type, status)}: {type} <span class={`tier ${asked.tier}`}>{asked.tier}</span>
        </h3>
        <Watch {...props} />
      </div>
      <Fields
        of={{
          Target: action.file ?? asked.target,
          Method: method,
          Replaces: replacedBy(action),
          Content: contentOf(action),
          From: [actor, reason].filter(Boolean).join(': '),
        }}
      />
      {asked.warnings?.map((warning) => (
        <p key={warning} class="warning">
          <b>Warning:</b> {warning}
        </p>
      ))}
      <div class="tools">
        {choice('Approve after all', status === 'denied', 'approve')}
        {choice('Deny', status === 'pending' || status === 'approved', 'deny')}
        {choice('Approve', status === 'pending', 'approve', 'primary')}
      </div>
      <div class="outcome">
        <div role="status">{error ? <Problem error={error} /> : <Outcome action={action} />}</div>
        {status === 'unknown' && (
          <div class="settle">
            {choice('It happened', true, 'settle', '', { status: 'done' })}
            {choice('It failed', true, 'settle', '', { status: 'failed' })}
          </div>
        )}
      </div>
    </li>
  );
}
